import type { Bus } from '@drover/bus/bus'
import { every } from '@drover/bus/every'
import { DroverError } from '@drover/contracts/errors'
import type { SessionEvent } from '@drover/contracts/events'
import type { Delta } from '@drover/contracts/live'
import type { SessionRef } from '@drover/contracts/sessions'
import { GetHeads } from '@drover/contracts/store'
import { subjects } from '@drover/contracts/subjects'
import type { Msg } from '@nats-io/transport-node'
import type { StoreClient } from './store.ts'

export interface TailOptions {
  /** The last seq that the reader has. */
  after?: number
  /** Whether to give deltas too. A reader that falls behind loses some of them. */
  deltas?: boolean
  signal?: AbortSignal
}

const POLL_MS = 1000
/** What a slow reader may have waiting. Past it, the reader catches up from the store. */
const BACKLOG_BYTES = 1024 * 1024

class Follower {
  readonly session: SessionRef
  /** The highest seq known to exist. -1 once the session is gone. */
  head = Infinity
  #items: (SessionEvent | Delta)[] = []
  #bytes = 0
  #rouse: (() => void) | undefined

  constructor(session: SessionRef) {
    this.session = session
  }

  readonly receive = (message: Msg): void => {
    const item = message.json<SessionEvent | Delta>()
    this.#bytes += message.data.length
    // An event without data is a reference to one that was too large for the bus.
    if (this.#bytes <= BACKLOG_BYTES && item.data !== undefined) this.#items.push(item)
    if ('seq' in item && this.head >= 0) this.head = Math.max(this.head, item.seq)
    this.rouse()
  }

  take(): (SessionEvent | Delta)[] {
    this.#bytes = 0
    return this.#items.splice(0)
  }

  readonly rouse = (): void => this.#rouse?.()

  news(): Promise<void> | undefined {
    if (this.#items.length > 0) return undefined
    return new Promise((resolve) => {
      this.#rouse = resolve
    })
  }
}

/** Follows logs live. The relay's messages make it quick; the store makes it complete, whatever the bus loses. */
export class Tails {
  readonly #bus: Bus
  readonly #store: StoreClient
  readonly #followers = new Set<Follower>()
  readonly stop: () => Promise<void>

  constructor(bus: Bus, store: StoreClient, _redis?: () => unknown) {
    this.#bus = bus
    this.#store = store
    this.stop = every(POLL_MS, 'polling for new events', bus.connection.log, () => this.#poll()).stop
  }

  /** Each event after `after`, once and in order, in batches. It ends when `signal` aborts. */
  async *follow(session: SessionRef, { after = 0, deltas, signal }: TailOptions): AsyncGenerator<(SessionEvent | Delta)[]> {
    const follower = new Follower(session)
    const { connection } = this.#bus
    const subscriptions = [subjects.event(session, '>'), ...(deltas ? [subjects.live(session)] : [])].map((subject) =>
      connection.subscribe(subject, follower.receive),
    )
    this.#followers.add(follower)
    signal?.addEventListener('abort', follower.rouse)
    try {
      let held: (SessionEvent | Delta)[] = []
      while (!signal?.aborted) {
        if (follower.head < 0) throw new DroverError('SESSION_NOT_FOUND', `the session "${session.id}" was deleted`)
        const items = [...held, ...follower.take()]
        const gap = items.findIndex((item, index) => {
          if (!('seq' in item)) return false
          if (item.seq > after + 1) return true
          if (item.seq <= after) delete items[index]
          else after = item.seq
          return false
        })
        held = gap < 0 ? [] : items.splice(gap)
        const batch = items.filter(Boolean)
        if (batch.length > 0) yield batch
        else if (follower.head <= after) await follower.news()
        else {
          follower.head = after
          for await (const page of this.#store.pages(session, { after })) {
            after = page.at(-1)?.seq ?? after
            if (signal?.aborted) return
            yield page
          }
          // What the store does not have came from a deleted session of the same name.
          held = held.filter((item) => !('seq' in item))
        }
      }
    } finally {
      signal?.removeEventListener('abort', follower.rouse)
      this.#followers.delete(follower)
      for (const unsubscribe of subscriptions) unsubscribe()
    }
  }

  async #poll(): Promise<void> {
    const followers = [...this.#followers]
    if (followers.length === 0) return
    const heads = await this.#store.ask(undefined, GetHeads, { uids: followers.map(({ session }) => session.uid) })
    for (const follower of followers) {
      const head = heads[follower.session.uid]
      follower.head = head === undefined ? -1 : Math.max(follower.head, head)
      follower.rouse()
    }
  }
}
