import { setTimeout as sleep } from 'node:timers/promises'
import type { Bus } from '@drover/bus/bus'
import { every } from '@drover/bus/every'
import { DroverError, hasCode } from '@drover/contracts/errors'
import type { SessionEvent } from '@drover/contracts/events'
import { parseJson } from '@drover/contracts/json'
import type { Delta } from '@drover/contracts/live'
import type { SessionRef } from '@drover/contracts/sessions'
import { GetHeads } from '@drover/contracts/store'
import { subjects } from '@drover/contracts/subjects'
import type { Msg } from '@nats-io/transport-node'
import type { Redis } from 'ioredis'
import { ENDS_ATTEMPT, ReplyText, TEXT_SAVE_MS, textKey } from './reply-text.ts'
import type { StoreClient } from './store.ts'

export interface TailOptions {
  /** The last seq that the reader has. */
  after?: number
  /** Whether to give deltas too. A reply's come in their place in the log, from its first character on. */
  deltas?: boolean
  signal?: AbortSignal
}

type Item = SessionEvent | Delta

const POLL_MS = 1000
/** What a slow reader may have waiting. Past it, the reader catches up from the store. */
const BACKLOG_BYTES = 1024 * 1024

/** One reader's place in a log, and what has arrived for it. */
class Follower {
  readonly session: SessionRef
  readonly reply: ReplyText
  /** The last seq that the reader has been given. */
  after: number
  /** The highest seq known to exist. -1 once the session is gone. */
  head = Infinity
  readonly #redis: Redis | undefined
  #arrived: Item[] = []
  #bytes = 0
  #rouse: (() => void) | undefined
  #fetching: NodeJS.Timeout | undefined

  constructor(session: SessionRef, after: number, redis: Redis | undefined) {
    this.session = session
    this.after = after
    this.reply = new ReplyText(after)
    this.#redis = redis
    // Text that was sent just before the reader came reaches Redis a moment later.
    void this.#fetchText()
    this.fetchTextIn(2 * TEXT_SAVE_MS)
  }

  receive(message: Msg): void {
    const item = parseJson<Item>(message.string())
    this.#bytes += message.data.length
    // An event without data is a reference to one that was too large for the bus.
    if (this.#bytes <= BACKLOG_BYTES && item.data !== undefined) this.#arrived.push(item)
    if ('seq' in item && this.head >= 0) this.head = Math.max(this.head, item.seq)
  }

  /** What the reader may be given of these items. An event that is not the next one is left to the store. */
  order(items: readonly Item[]): Item[] {
    const { reply } = this
    const batch: Item[] = []
    const giveText = (): void => {
      const delta = reply.take()
      if (delta) batch.push(delta)
    }
    giveText()
    for (const item of items) {
      if (item.type === 'agent/assistant-stream') reply.add(item)
      else if (!('seq' in item)) batch.push(item)
      else if (item.seq === this.after + 1) {
        this.after = item.seq
        reply.pass(item)
        if (item.type === 'tool/result') batch.push(...this.#takeProgress(item.data.callId))
        batch.push(item)
      }
      giveText()
    }
    return batch
  }

  take(): Item[] {
    this.#bytes = 0
    return this.order(this.#arrived.splice(0))
  }

  /** A result that is read from the store has overtaken the progress that arrived meanwhile. */
  #takeProgress(callId: string): Item[] {
    const { own = [], others = [] } = Object.groupBy(this.#arrived, (item) =>
      item.type === 'tool/progress' && item.data.callId === callId ? 'own' : 'others',
    )
    this.#arrived = others
    return own
  }

  readonly rouse = (): void => this.#rouse?.()

  news(): Promise<void> {
    return new Promise((resolve) => {
      this.#rouse = resolve
    })
  }

  fetchTextIn(ms: number): void {
    if (!this.#redis) return
    this.#fetching ??= setTimeout(async () => {
      await this.#fetchText()
      this.#fetching = undefined
      this.rouse()
    }, ms)
  }

  close(): void {
    clearTimeout(this.#fetching)
  }

  async #fetchText(): Promise<void> {
    const pieces = await this.#redis?.lrange(textKey(this.session.uid), 0, -1).catch(() => [])
    for (const piece of pieces ?? []) this.reply.add(JSON.parse(piece))
    this.rouse()
  }
}

/** Follows logs live. The relay's messages make it quick; the store makes it complete, whatever the bus loses. */
export class Tails {
  readonly #bus: Bus
  readonly #store: StoreClient
  readonly #redis: (() => Redis | undefined) | undefined
  readonly #followers = new Set<Follower>()
  readonly #due: Follower[] = []
  readonly #stopping = new AbortController()
  readonly stop: () => void

  constructor(bus: Bus, store: StoreClient, redis?: () => Redis | undefined) {
    this.#bus = bus
    this.#store = store
    this.#redis = redis
    const polling = every(POLL_MS, 'polling for new events', bus.connection.log, () => this.#poll())
    this.stop = () => {
      void polling.stop()
      this.#stopping.abort()
    }
  }

  /** Each event after `after`, once and in order, in batches. It waits out outages, and ends when `signal` aborts. */
  async *follow(session: SessionRef, { after = 0, deltas, signal }: TailOptions): AsyncGenerator<Item[]> {
    const follower = new Follower(session, after, deltas ? this.#redis?.() : undefined)
    const { reply } = follower
    const receive = (message: Msg): void => {
      follower.receive(message)
      if (this.#due.push(follower) === 1) setImmediate(this.#rouseDue)
    }
    // Asking a signal that is made of others whether it has aborted is slow, and this loop runs for every delta.
    let aborted = signal?.aborted
    const abort = (): void => {
      aborted = true
      follower.rouse()
    }
    const subscriptions = [subjects.event(session, '>'), ...(deltas ? [subjects.live(session)] : [])].map((subject) =>
      this.#bus.connection.subscribe(subject, receive),
    )
    this.#followers.add(follower)
    signal?.addEventListener('abort', abort)
    try {
      while (!aborted) {
        if (follower.head < 0) throw new DroverError('SESSION_NOT_FOUND', `the session "${session.id}" was deleted`)
        const batch = follower.take()
        if (batch.length > 0) yield batch
        else if (follower.head > follower.after || reply.unseen) yield* this.#catchUp(follower, signal)
        else {
          if (reply.hasGap) follower.fetchTextIn(TEXT_SAVE_MS)
          await follower.news()
        }
      }
    } finally {
      signal?.removeEventListener('abort', abort)
      follower.close()
      this.#followers.delete(follower)
      for (const unsubscribe of subscriptions) unsubscribe()
    }
  }

  /** Once the socket has been read dry, so that a process that is behind gives each reader one larger batch. */
  readonly #rouseDue = (): void => {
    for (const follower of this.#due.splice(0)) follower.rouse()
  }

  async *#catchUp(follower: Follower, signal: AbortSignal | undefined): AsyncGenerator<Item[]> {
    const { session, reply, after, head } = follower
    const { unseen } = reply
    try {
      if (unseen) return reply.recall(unseen.after, await this.#store.read(session, { ...unseen, types: ENDS_ATTEMPT }, signal))
      // What the store turns out not to have came from a deleted session of the same name.
      follower.head = after
      for await (const page of this.#store.pages(session, { after }, signal)) if (page.length > 0) yield follower.order(page)
    } catch (error) {
      if (signal?.aborted) return
      if (!hasCode(error, 'UNAVAILABLE') || this.#stopping.signal.aborted) throw error
      if (follower.head >= 0) follower.head = Math.max(follower.head, head)
      await sleep(100)
    }
  }

  async #poll(): Promise<void> {
    const followers = [...this.#followers]
    if (followers.length === 0) return
    const uids = followers.map(({ session }) => session.uid)
    const heads = await this.#store.ask(undefined, GetHeads, { uids }, this.#stopping.signal)
    for (const follower of followers) {
      const head = heads[follower.session.uid]
      follower.head = head === undefined ? -1 : Math.max(follower.head, head)
      if (follower.head < 0 || follower.head > follower.after) follower.rouse()
    }
  }
}
