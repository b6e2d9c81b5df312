import { AsyncLocalStorage } from 'node:async_hooks'
import { PULL_MS, type Queue, STREAMS, subjects } from '@drover/contracts/subjects'
import { Match, type Msg } from '@nats-io/transport-node'
import type { Connection } from './connection.ts'
import { decodeWork } from './formats.ts'

/** Work in a consumer's slot. It came from the queue, or was offered directly. */
export interface Settleable {
  /** The delivery count, from 1. */
  readonly count: number
  ack(): void
  nak(delayMs?: number): void
}

export class Delivery implements Settleable {
  readonly #connection: Connection
  readonly #message: Msg
  #settled = false

  constructor(connection: Connection, message: Msg) {
    this.#connection = connection
    this.#message = message
  }

  get subject(): string {
    return this.#message.subject
  }

  get bytes(): Uint8Array {
    return this.#message.data
  }

  get settled(): boolean {
    return this.#settled
  }

  header(name: string): string | undefined {
    return this.#message.headers?.get(name, Match.IgnoreCase) || undefined
  }

  json<T>(): T {
    return decodeWork<T>(this.#message.string())
  }

  /** The delivery count, from 1. The long form of the ack subject has two more tokens before it. */
  get count(): number {
    const tokens = this.#message.reply?.split('.') ?? []
    return Number(tokens[tokens.length > 9 ? 6 : 4])
  }

  /** Removes the message from the queue. This also happens when its handler returns. */
  ack(): void {
    this.#settle('')
  }

  /** Returns the message to the queue, to be delivered again after `delayMs`. */
  nak(delayMs = 0): void {
    this.#settle(`-NAK {"delay":${delayMs * 1e6}}`)
  }

  #settle(verdict: string): void {
    if (!this.#settled && this.#message.reply)
      this.#connection.publish(this.#message.reply, verdict)
    this.#settled = true
  }
}

export interface ConsumerOptions {
  queue: Pick<Queue, 'consumer'>
  stream?: string
  /** How many messages are handled at once. */
  slots: number
  handle(delivery: Delivery, slot: Slot): Promise<void>
}

/** The slot that a handler runs in. */
export interface Slot {
  /** Awaits `wait`, and lets another message use the slot meanwhile. Then takes the next free slot. */
  waitOutside<Result>(wait: Promise<Result>): Promise<Result>
  /**
   * Frees the slot for good, while the handler finishes. Returns false, and keeps the slot, if too
   * many handlers are running without one.
   */
  leave(): boolean
}

/** `Slot.leave` lets at most this many handlers run for each slot. */
const HANDLERS_PER_SLOT = 16

/** Pulls messages from a shared JetStream consumer, never more than it has free slots for. */
export class Consumer {
  readonly #connection: Connection
  readonly #options: ConsumerOptions
  readonly #inbox: string
  readonly #unsubscribe: () => void
  /** All pull requests of one round expire together, so a lost one delays work by a round at most. */
  readonly #timer = setInterval(() => this.#newRound(), PULL_MS)
  #roundEnd = 0
  #requested = 0
  /** `#open` counts the running handlers, and `#busy` those of them that hold a slot. */
  #open = 0
  #busy = 0
  /** Handlers that released their slot and are waiting for another, in order. */
  readonly #returning = new Set<() => void>()
  /** Work that found no slot in this turn of the event loop. */
  readonly #arrivals: { work: Settleable; run(): void }[] = []
  #stopped: PromiseWithResolvers<void> | undefined

  constructor(connection: Connection, options: ConsumerOptions) {
    this.#connection = connection
    this.#options = options
    this.#inbox = `${subjects.inbox(connection.address)}.${options.queue.consumer}`
    this.#unsubscribe = connection.subscribe(this.#inbox, (message) => {
      // A message without a reply subject is a status, such as the expiry of a pull request.
      if (message.reply) this.#receive(new Delivery(connection, message))
    })
    connection.beforeFlush(() => this.#pull())
    this.#newRound()
  }

  get busySlots(): number {
    return this.#busy
  }

  /** Stops pulling. Resolves once every handler has returned. */
  stop(): Promise<void> {
    this.#stopped ??= Promise.withResolvers()
    clearInterval(this.#timer)
    this.#unsubscribe()
    if (this.#open === 0) this.#stopped.resolve()
    return this.#stopped.promise
  }

  /**
   * Runs work that did not come from the queue in one of the slots. Resolves to true when the work
   * is acknowledged, and to false if it is handed back or no slot is free.
   */
  offer(handle: (offer: Settleable, slot: Slot) => Promise<void>): Promise<boolean> {
    return new Promise<boolean>((resolve) => {
      if (this.#stopped) return resolve(false)
      const work = { count: 1, ack: () => resolve(true), nak: () => resolve(false) }
      this.#start(work, handle)
    })
  }

  #newRound(): void {
    this.#roundEnd = performance.now() + PULL_MS
    this.#requested = 0
    this.#connection.flushSoon()
  }

  #pull(): void {
    const { slots, queue, stream = STREAMS.work } = this.#options
    const batch = slots - this.#busy - this.#requested
    // Pull again only once half the requested messages have arrived, to keep pull requests few.
    if (this.#stopped || batch <= 0 || batch < this.#requested) return
    this.#requested += batch
    const expires = Math.max(1, Math.round(this.#roundEnd - performance.now())) * 1e6
    this.#connection.publish(
      `${this.#connection.apiPrefix}.CONSUMER.MSG.NEXT.${stream}.${queue.consumer}`,
      JSON.stringify({ batch, expires }),
      {
        reply: this.#inbox,
      },
    )
  }

  #receive(delivery: Delivery): void {
    if (this.#requested > 0) this.#requested--
    this.#start(delivery, this.#options.handle)
  }

  /**
   * Work can arrive with no slot free: the pull requests of two rounds overlap briefly, and offers
   * come unasked. A burst of quick work frees slots within one turn of the event loop, so the rest
   * waits that long before it is handed back.
   */
  #start<Work extends Settleable>(
    work: Work,
    handle: (work: Work, slot: Slot) => Promise<void>,
  ): void {
    const run = (): void => void this.#run(work, handle)
    if (this.#busy < this.#options.slots) return void run()
    if (this.#arrivals.length === 0) setImmediate(this.#handBackArrivals)
    // Otherwise it would run in the context of the handler that frees the slot.
    this.#arrivals.push({ work, run: AsyncLocalStorage.bind(run) })
  }

  readonly #handBackArrivals = (): void => {
    for (const { work } of this.#arrivals.splice(0)) work.nak()
  }

  async #run<Work extends Settleable>(
    delivery: Work,
    handle: (delivery: Work, slot: Slot) => Promise<void>,
  ): Promise<void> {
    this.#open++
    this.#busy++
    let state: 'inside' | 'outside' | 'done' = 'inside'

    const leave = (): boolean => {
      if (state !== 'inside' || this.#open > HANDLERS_PER_SLOT * this.#options.slots) return false
      state = 'done'
      this.#freeSlot()
      return true
    }

    const waitOutside: Slot['waitOutside'] = async (wait) => {
      if (state !== 'inside') return wait
      state = 'outside'
      this.#freeSlot()
      const result = await wait
      if (state !== 'outside') return result
      await new Promise<void>((resolve) => {
        const reenter = (): void => {
          if (state === 'outside') [state, this.#busy] = ['inside', this.#busy + 1]
          resolve()
        }
        if (this.#busy < this.#options.slots) reenter()
        else this.#returning.add(reenter)
      })
      return result
    }

    try {
      await handle(delivery, { waitOutside, leave })
    } catch (err) {
      this.#connection.log.error(
        { err, queue: this.#options.queue.consumer },
        'dropped work that could not be handled',
      )
    }
    delivery.ack()
    if (state === 'inside') this.#freeSlot()
    state = 'done'
    if (--this.#open === 0) this.#stopped?.resolve()
  }

  #freeSlot(): void {
    this.#busy--
    for (const reenter of this.#returning) {
      if (this.#busy >= this.#options.slots) break
      this.#returning.delete(reenter)
      reenter()
    }
    if (this.#busy < this.#options.slots) this.#arrivals.shift()?.run()
    this.#connection.flushSoon()
  }
}
