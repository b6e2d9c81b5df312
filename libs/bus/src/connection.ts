import { readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { DroverError, messageOf } from '@drover/contracts/errors'
import { type Address, subjects } from '@drover/contracts/subjects'
import {
  connect,
  credsAuthenticator,
  type Msg,
  type MsgHdrs,
  type NatsConnection,
  type NodeConnectionOptions,
  type ServerInfo,
} from '@nats-io/transport-node'
import type { Logger } from 'pino'

export interface ConnectionOptions {
  /** Server URLs, separated by commas. The first may include a user and password, or a token. */
  url: string
  credsFile?: string
  tls?: { caFile?: string; certFile?: string; keyFile?: string }
  /** The JetStream domain that has the streams, if it is not the server's own. */
  domain?: string
}

interface Outgoing {
  subject: string
  data: Uint8Array
  options?: { reply?: string; headers?: MsgHdrs }
}

/** Room for the subject and headers within the server's payload limit. */
const OVERHEAD_BYTES = 2048

/** The prefix of the subjects of JetStream's API. */
export function jetStreamApi({ domain }: Pick<ConnectionOptions, 'domain'>): string {
  if (domain && !/^[^\s.*>]+$/.test(domain))
    throw new DroverError('INVALID_CONFIG', `"${domain}" cannot be the name of a JetStream domain`)
  return domain ? `$JS.${domain}.API` : '$JS.API'
}

export function natsOptions({ url, credsFile, tls }: ConnectionOptions): NodeConnectionOptions {
  const urls = url
    .split(',')
    .map((part) => new URL(part.includes('://') ? part.trim() : `nats://${part.trim()}`))
  const user = decodeURIComponent(urls[0]?.username ?? '')
  const pass = decodeURIComponent(urls[0]?.password ?? '')
  return {
    servers: urls.map(({ host }) => host),
    ...(pass ? { user, pass } : user && { token: user }),
    ...(credsFile && { authenticator: credsAuthenticator(() => readFileSync(credsFile)) }),
    ...((tls || urls[0]?.protocol === 'tls:') && { tls: tls ?? {} }),
  }
}

/**
 * A NATS connection that always reconnects. Messages that are published in one turn of the event
 * loop are sent in one write. While the server is unreachable they are dropped, not buffered,
 * because every sender has its own way to retry.
 */
export class Connection {
  readonly nc: NatsConnection
  readonly address: Address
  readonly log: Logger
  readonly apiPrefix: string
  connected = true
  readonly #domain: string | undefined
  readonly #beforeFlush: (() => void)[] = []
  readonly #onInterruption = new Set<() => void>()
  #outgoing: Outgoing[] = []
  #scheduled = false

  /** Retries until it connects, or `signal` aborts. */
  static async open(
    options: ConnectionOptions,
    address: Address,
    log: Logger,
    signal?: AbortSignal,
  ): Promise<Connection> {
    const jetStream = { apiPrefix: jetStreamApi(options), domain: options.domain }
    const settings: NodeConnectionOptions = {
      ...natsOptions(options),
      name: address,
      inboxPrefix: subjects.inbox(address),
      noAsyncTraces: true,
      ignoreAuthErrorAbort: true,
      maxReconnectAttempts: -1,
      reconnectTimeWait: 200,
      timeout: 3000,
      pingInterval: 2500,
    }
    for (let attempt = 0; ; attempt++) {
      try {
        return new Connection(await connect(settings), address, log, jetStream)
      } catch (error) {
        if (attempt % 50 === 0)
          log.warn(`waiting for NATS at ${settings.servers}: ${messageOf(error)}`)
        await sleep(200, undefined, { signal })
      }
    }
  }

  private constructor(
    nc: NatsConnection,
    address: Address,
    log: Logger,
    { apiPrefix, domain }: { apiPrefix: string; domain?: string },
  ) {
    this.nc = nc
    this.apiPrefix = apiPrefix
    this.#domain = domain
    this.address = address
    this.log = log
    void this.#followStatus()
    // The client always reconnects, so this is unexpected. Crash, because the process would
    // otherwise seem healthy and receive nothing.
    void nc.closed().then((cause) => {
      if (!cause) return
      process.nextTick(() => {
        throw new Error(`the connection to NATS was closed for good: ${messageOf(cause)}`, {
          cause,
        })
      })
    })
  }

  get maxPayload(): number {
    return (this.nc.info?.max_payload ?? 1024 * 1024) - OVERHEAD_BYTES
  }

  /** Whether the streams are on the connected server alone, not in a cluster or past a leaf node. */
  get hasLocalStreams(): boolean {
    const { jetstream, cluster, domain } = (this.nc.info ?? {}) as Partial<ServerInfo> & {
      domain?: string
    }
    return !!jetstream && !cluster && (!this.#domain || this.#domain === domain)
  }

  publish(subject: string, data: string | Uint8Array, options?: Outgoing['options']): void {
    this.#outgoing.push({
      subject,
      data: typeof data === 'string' ? Buffer.from(data) : data,
      options,
    })
    this.flushSoon()
  }

  /** Returns the function that unsubscribes. */
  subscribe(subject: string, receive: (message: Msg) => void): () => void {
    const subscription = this.nc.subscribe(subject, {
      callback: (error, message) => {
        if (error) return this.log.error({ err: error, subject }, 'a subscription failed')
        try {
          receive(message)
        } catch (err) {
          this.log.error(
            { err, subject: message.subject },
            'dropped a message that could not be handled',
          )
        }
      },
    })
    return () => subscription.unsubscribe()
  }

  /** Calls `listener` on each disconnect and reconnect. Returns a function that removes it. */
  onInterruption(listener: () => void): () => void {
    this.#onInterruption.add(listener)
    return () => this.#onInterruption.delete(listener)
  }

  /** `gather` runs at the start of every flush. What it publishes is sent in that flush. */
  beforeFlush(gather: () => void): void {
    this.#beforeFlush.push(gather)
  }

  flushSoon(): void {
    if (this.#scheduled) return
    this.#scheduled = true
    setImmediate(this.flush)
  }

  readonly flush = (): void => {
    for (const gather of this.#beforeFlush) gather()
    const outgoing = this.#outgoing
    this.#outgoing = []
    this.#scheduled = false
    if (!this.connected) return
    for (const { subject, data, options } of outgoing) {
      try {
        this.nc.publish(subject, data, options)
      } catch (err) {
        this.log.error({ err, subject }, 'could not publish')
      }
    }
  }

  async close(): Promise<void> {
    this.flush()
    if (this.connected)
      await Promise.race([this.nc.flush().catch(() => {}), sleep(500, undefined, { ref: false })])
    this.connected = false
    await this.nc.close()
  }

  async #followStatus(): Promise<void> {
    for await (const status of this.nc.status()) {
      if (status.type === 'disconnect') this.log.warn('lost NATS; reconnecting')
      if (status.type === 'reconnect') this.log.info('NATS is back')
      if (status.type === 'error') this.log.error({ err: status.error }, 'NATS reported an error')
      if (status.type !== 'disconnect' && status.type !== 'reconnect') continue
      this.connected = status.type === 'reconnect'
      for (const listener of this.#onInterruption) listener()
    }
  }
}
