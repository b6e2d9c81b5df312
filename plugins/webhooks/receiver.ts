import { DroverError } from '@drover/contracts/errors'
import type { WebhookPayload } from '@drover/contracts/webhooks'
import { Webhook } from 'standardwebhooks'
import { z } from 'zod'

const MAX_PAUSE_MS = 3_600_000
const GONE =
  'the receiver answered 410 Gone, so this process sends it nothing more. Correct or remove its row'

const Secret = z
  .string()
  .trim()
  .regex(
    /^whsec_[A-Za-z0-9+/]{32,}={0,2}$/,
    'must be "whsec_" and 24 or more random bytes in base64: echo "whsec_$(openssl rand -base64 32)"',
  )

export const ReceiverConfig = z.object({
  url: z
    .url({ protocol: /^https?$/ })
    .refine(
      (url) => !URL.parse(url)?.username,
      'must not hold a user or a password: use `headers`',
    ),
  secret: z
    .union([Secret, z.array(Secret).min(1)])
    .describe('To rotate it, list the new and the old one. Each of them signs every message'),
  headers: z.record(z.string(), z.string()).default({}),
  timeoutMs: z.int().positive().default(15_000),
})

/** The message was not sent, because the receiver has asked for a pause. */
export class Paused extends DroverError {
  constructor(retryAfterMs: number) {
    super('UNAVAILABLE', "waiting for the receiver's Retry-After", { retryAfterMs })
  }
}

/** `Retry-After` is a number of seconds or a date. Anything else asks for no pause. */
function pauseOf(header: string, now: number): number {
  const ms = /^\d+(\.\d+)?$/.test(header) ? Number(header) * 1000 : Date.parse(header) - now
  return ms > 0 ? Math.min(ms, MAX_PAUSE_MS) : 0
}

/** One URL that takes Standard Webhooks. Its `Retry-After` and its 410 apply to all its messages. */
export class Receiver {
  readonly #config: z.infer<typeof ReceiverConfig>
  readonly #signers: Webhook[]
  #pausedUntil = 0
  #isGone = false

  constructor(config: z.infer<typeof ReceiverConfig>) {
    this.#config = config
    this.#signers = [config.secret].flat().map((secret) => new Webhook(secret))
  }

  /** Throws unless the receiver took the message. */
  async post(id: string, payload: WebhookPayload, signal: AbortSignal): Promise<void> {
    const now = new Date()
    if (this.#isGone) throw new Error(GONE)
    if (now.getTime() < this.#pausedUntil) throw new Paused(this.#pausedUntil - now.getTime())

    const { url, headers, timeoutMs } = this.#config
    const body = JSON.stringify(payload)
    const response = await fetch(url, {
      method: 'POST',
      body,
      redirect: 'manual',
      signal: AbortSignal.any([signal, AbortSignal.timeout(timeoutMs)]),
      headers: {
        ...headers,
        'content-type': 'application/json',
        'webhook-id': id,
        'webhook-timestamp': `${Math.floor(now.getTime() / 1000)}`,
        'webhook-signature': this.#signers.map((signer) => signer.sign(id, now, body)).join(' '),
      },
    })
    await response.body?.cancel()
    if (!response.ok) throw this.#noteRefusal(response)
  }

  /** Notes what a refusal asks for, and returns the error to throw. */
  #noteRefusal({ status, headers }: Response): Error {
    if (status === 410) {
      this.#isGone = true
      return new Error(GONE)
    }
    const now = Date.now()
    const retryAfterMs = pauseOf(headers.get('retry-after') ?? '', now)
    this.#pausedUntil = Math.max(this.#pausedUntil, now + retryAfterMs)
    return new DroverError('UNAVAILABLE', `the receiver answered ${status}`, { retryAfterMs })
  }
}
