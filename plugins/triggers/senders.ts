/** How each kind of sender proves who it is, and says which delivery this is. */
import { createHmac, hash, timingSafeEqual } from 'node:crypto'
import { DroverError } from '@drover/plugin'

/** How far a signed time may be from ours. It bounds how long a captured request can be reused. */
const TOLERANCE_SECONDS = 300

/** A request as it arrived. A header that is missing reads as the empty string. */
export interface Delivery {
  header(name: string): string
  body: Uint8Array
}

/** The top-level fields of a delivery's JSON. */
export type Fields = Partial<Record<string, unknown>>

export interface Sender {
  /** Says where the proof belongs, for an error message. */
  expects: string
  /** Whether the delivery was made with this secret. */
  proves(delivery: Delivery, secret: string): boolean
  /** The time that the signature covers, in seconds since the epoch. */
  signedAt?(delivery: Delivery): string
  /** What stays the same when a delivery is retried. */
  idOf(delivery: Delivery, fields: Fields): unknown
  /** The kind of event, where the body does not say. */
  eventOf?(delivery: Delivery): string
  /** The reply to a request that only tests the URL. */
  handshake?(delivery: Delivery, fields: Fields): object | undefined
}

interface HeaderNames {
  header?: string
  idHeader?: string
}

/** Compares hashes, so that the time shows neither the secret's content nor its length. */
function isSame(given: string, expected: string): boolean {
  return timingSafeEqual(hash('sha256', given, 'buffer'), hash('sha256', expected, 'buffer'))
}

/** Whether any signature, in hex or base64, is the HMAC-SHA256 of the prefix and the body. */
function isSigned(signatures: string[], key: string | Buffer, prefix: string, body: Uint8Array) {
  const mac = createHmac('sha256', key).update(prefix).update(body).digest()
  const [hex, base64] = [mac.toString('hex'), mac.toString('base64')]
  return signatures.some((given) => isSame(given.toLowerCase(), hex) || isSame(given, base64))
}

/** The values that have this label in a list such as `t=1,v1=a,v1=b`. */
function labelled(list: string, label: string, separator = ','): string[] {
  return list
    .split(separator)
    .map((entry) => entry.trim())
    .filter((entry) => entry.startsWith(label))
    .map((entry) => entry.slice(label.length))
}

function bearer({ header: name, idHeader = 'idempotency-key' }: HeaderNames): Sender {
  function tokenOf({ header }: Delivery): string {
    const value = header(name ?? 'authorization')
    const token = value.replace(/^(bearer|basic) +/i, '')
    if (!/^basic /i.test(value)) return token
    const pair = Buffer.from(token, 'base64').toString()
    return pair.slice(pair.indexOf(':') + 1)
  }
  return {
    expects: name ? `the secret in ${name}` : 'the secret, as Authorization: Bearer SECRET',
    proves: (delivery, secret) => isSame(tokenOf(delivery), secret),
    idOf: ({ header }) => header(idHeader),
  }
}

function hmac({ header: name = '', idHeader = 'idempotency-key' }: HeaderNames): Sender {
  return {
    expects: `the body's HMAC-SHA256 in ${name}`,
    proves({ header, body }, secret) {
      const signatures = header(name).split(',')
      const bare = signatures.map((entry) => entry.trim().replace(/^(sha256|v\d)=/i, ''))
      return isSigned(bare, secret, '', body)
    },
    idOf: ({ header }) => header(idHeader),
  }
}

function github(): Sender {
  const eventOf = ({ header }: Delivery): string => header('x-github-event')
  return {
    ...hmac({ header: 'x-hub-signature-256', idHeader: 'x-github-delivery' }),
    eventOf,
    handshake: (delivery) => (eventOf(delivery) === 'ping' ? {} : undefined),
  }
}

function stripe(): Sender {
  const values = ({ header }: Delivery, label: string) =>
    labelled(header('stripe-signature'), label)
  const signedAt = (delivery: Delivery): string => values(delivery, 't=')[0] ?? ''
  return {
    expects: 'a signature in stripe-signature',
    proves: (delivery, secret) =>
      isSigned(values(delivery, 'v1='), secret, `${signedAt(delivery)}.`, delivery.body),
    signedAt,
    idOf: (_, { id }) => id,
  }
}

function slack(): Sender {
  const signedAt = ({ header }: Delivery): string => header('x-slack-request-timestamp')
  return {
    expects: 'a signature in x-slack-signature',
    proves(delivery, secret) {
      const signatures = labelled(delivery.header('x-slack-signature'), 'v0=')
      return isSigned(signatures, secret, `v0:${signedAt(delivery)}:`, delivery.body)
    },
    signedAt,
    idOf: (_, { event_id, trigger_id }) => event_id ?? trigger_id,
    handshake(_, { type, challenge, ssl_check }) {
      if (type === 'url_verification') return { challenge }
      return ssl_check ? {} : undefined
    },
  }
}

function standardWebhooks(): Sender {
  // Svix, which many products send through, has the same scheme under its own prefix.
  const field = ({ header }: Delivery, name: string): string =>
    header(`webhook-${name}`) || header(`svix-${name}`)
  return {
    expects: 'a signature in webhook-signature',
    proves(delivery, secret) {
      const key = secret.startsWith('whsec_') ? Buffer.from(secret.slice(6), 'base64') : secret
      const prefix = `${field(delivery, 'id')}.${field(delivery, 'timestamp')}.`
      const signatures = labelled(field(delivery, 'signature'), 'v1,', ' ')
      return isSigned(signatures, key, prefix, delivery.body)
    },
    signedAt: (delivery) => field(delivery, 'timestamp'),
    idOf: (delivery) => field(delivery, 'id'),
  }
}

export const SENDERS = {
  bearer,
  hmac,
  github,
  stripe,
  slack,
  'standard-webhooks': standardWebhooks,
} satisfies Record<string, (names: HeaderNames) => Sender>

export const SENDER_NAMES = Object.keys(SENDERS) as (keyof typeof SENDERS)[]

/** Throws UNAUTHORIZED unless the delivery was made lately, with one of the secrets. */
export function verify(sender: Sender, delivery: Delivery, secrets: string[], now: number): void {
  if (!secrets.some((secret) => sender.proves(delivery, secret)))
    throw new DroverError('UNAUTHORIZED', `this trigger needs ${sender.expects}`)
  const signedAt = sender.signedAt?.(delivery)
  if (signedAt === undefined || Math.abs(now / 1000 - Number(signedAt)) <= TOLERANCE_SECONDS) return
  throw new DroverError(
    'UNAUTHORIZED',
    `the signature's time is more than ${TOLERANCE_SECONDS} seconds from this server's clock`,
  )
}
