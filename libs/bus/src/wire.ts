import { stringifyJson } from '@drover/contracts/json'
import { LIMITS } from '@drover/contracts/limits'
import type { Frame } from '@drover/contracts/rpc'
import { type Address, formatAt, subjects } from '@drover/contracts/subjects'
import { LRUCache } from 'lru-cache'
import { framesOf, withAttachment } from './attachments.ts'
import type { Connection } from './connection.ts'
import { CHUNK, Receiver, Sender } from './transfers.ts'
import { Watch } from './watch.ts'

type OfTenant = { tenant?: string }

/** Every method that can carry a large payload names its tenant in one of these ways. */
function tenantOf(params: unknown): string {
  const { session, caller, tenant } = (params ?? {}) as OfTenant & {
    session?: OfTenant
    caller?: OfTenant
  }
  return session?.tenant ?? caller?.tenant ?? tenant ?? ''
}

/** How many messages that can be reported undelivered are remembered. A report comes at once. */
const MAX_TRACKED = 1024

/**
 * Sends frames between replicas. Small frames are batched, and large ones are split into chunks.
 */
export class Wire {
  readonly #connection: Connection
  /** The prefix of reply subjects. Only NATS itself replies, when the recipient is absent. */
  readonly #bounces: string
  readonly #onAbsent = new Set<(peer: Address) => void>()
  readonly #watch = new Watch((peer) => this.#transmit(peer, '[]', 0))
  #waiting = new Map<Address, string>()
  /** The listeners of `onUndelivered`: by peer until their message is sent, and then by its number. */
  readonly #toTrack = new Map<Address, (() => void)[]>()
  readonly #tracked = new LRUCache<number, (() => void)[]>({ max: MAX_TRACKED })
  #lastTracked = 0
  readonly #sender: Sender
  readonly #receiver = new Receiver()
  readonly #largeCalls = new Map<number, Promise<void>>()

  constructor(connection: Connection, receive: (from: Address, frame: Frame) => void) {
    this.#connection = connection
    this.#sender = new Sender(connection)
    connection.beforeFlush(() => this.#publish())
    this.#bounces = `${subjects.inbox(connection.address)}.absent.`
    connection.subscribe(`${this.#bounces}>`, ({ subject }) => {
      const [number, ...peer] = subject.slice(this.#bounces.length).split('.')
      for (const listener of this.#onAbsent) listener(peer.join('.'))
      for (const listener of this.#tracked.get(Number(number)) ?? []) listener()
    })
    const prefix = subjects.calls(connection.address, '')
    connection.subscribe(`${prefix}*.*.*`, (message) => {
      const from = message.subject.slice(prefix.length)
      const data = message.headers?.has(CHUNK)
        ? this.#receiver.receive(from, message)
        : message.data
      if (data) for (const frame of framesOf(data)) receive(from, frame)
    })
  }

  /**
   * Large frames are queued fairly between tenants, so later small frames may overtake them. For a
   * large frame, it returns a promise that resolves once the frame is sent. `params` are those of
   * the frame's call. Throws if the frame is not JSON, or its tenant's queue is full.
   */
  send(to: Address, frame: Frame, params = frame[3]): Promise<void> | undefined {
    const attached = withAttachment(frame)
    // A worker of an older format may still read a log, and knows no attachments.
    if (attached && formatAt(to) === formatAt(this.#connection.address))
      return attached.length > this.#room
        ? this.#sendLarge(to, frame, attached, tenantOf(params))
        : this.#sendAlone(to, attached)
    const text = stringifyJson(frame)
    if (text.length > this.#room) return this.#sendLarge(to, frame, `[${text}]`, tenantOf(params))
    this.#sendSmall(to, text)
    return undefined
  }

  /**
   * Sends a small frame. Calls `onUndelivered` if NATS reports that it reached nobody, or if it is
   * large and so is not sent. A frame can also be lost without a report.
   */
  sendTracked(to: Address, frame: Frame, onUndelivered: () => void): void {
    const text = stringifyJson(frame)
    if (text.length > this.#room) return void onUndelivered()
    this.#sendSmall(to, text)
    if (!this.#toTrack.get(to)?.push(onUndelivered)) this.#toTrack.set(to, [onUndelivered])
  }

  /** The most characters in one message. A character may take three bytes. */
  get #room(): number {
    return Math.min(LIMITS.inlineBytes, this.#connection.maxPayload / 3)
  }

  #sendSmall(to: Address, text: string): void {
    const earlier = this.#waiting.get(to)
    const fits = earlier && earlier.length + text.length < this.#room
    if (earlier && !fits) this.#sendBatch(to, earlier)
    this.#waiting.set(to, fits ? `${earlier},${text}` : text)
    this.#connection.flushSoon()
  }

  /** Returns a promise while this large outgoing call has not yet reached its peer. */
  sending(id: number): Promise<void> | undefined {
    return this.#largeCalls.get(id)
  }

  /**
   * Calls `listener` whenever a message finds its peer absent. Returns a function that removes it.
   */
  onAbsent(listener: (peer: Address) => void): () => void {
    this.#onAbsent.add(listener)
    return () => this.#onAbsent.delete(listener)
  }

  /** For the next `ms` milliseconds, `onAbsent` reports this peer promptly even if no frame is sent to it. */
  watch(peer: Address, ms: number): void {
    this.#watch.add(peer, ms)
  }

  /** If the queue is full, a frame that expects no reply is dropped. Any other frame throws. */
  #sendLarge(to: Address, frame: Frame, data: string | Buffer, tenant: string): Promise<void> {
    const [kind, id] = frame
    if (id === 0) return Promise.try(() => this.#sender.send(to, tenant, data)).catch(() => {})
    const sending = this.#sender.send(to, tenant, data)
    if (kind !== 'call') return sending
    const sent = sending.finally(() => this.#largeCalls.delete(id))
    this.#largeCalls.set(id, sent)
    return sent
  }

  /** Sends a message of its own, after the frames that wait for the same peer. */
  #sendAlone(to: Address, message: Buffer): undefined {
    const earlier = this.#waiting.get(to)
    if (earlier) this.#sendBatch(to, earlier)
    this.#waiting.delete(to)
    this.#transmit(to, message, 0)
  }

  #sendBatch(to: Address, frames: string): void {
    const listeners = this.#toTrack.get(to)
    if (listeners) {
      this.#toTrack.delete(to)
      this.#tracked.set(++this.#lastTracked, listeners)
    }
    this.#transmit(to, `[${frames}]`, listeners ? this.#lastTracked : 0)
  }

  #transmit(to: Address, data: string | Buffer, number: number): void {
    this.#connection.publish(subjects.calls(to, this.#connection.address), data, {
      reply: `${this.#bounces}${number}.${to}`,
    })
  }

  #publish(): void {
    if (this.#waiting.size === 0) return
    for (const [to, frames] of this.#waiting) this.#sendBatch(to, frames)
    // Clearing it would keep the frames alive: see InFlight.
    this.#waiting = new Map()
  }
}
