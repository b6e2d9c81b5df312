import { messageOf } from '@drover/contracts/errors'
import {
  FEED_LEASE_MS,
  type Feed,
  type FeedLease,
  type FeedProgress,
  SyncFeed,
} from '@drover/contracts/feeds'
import type { SessionInfo } from '@drover/contracts/sessions'
import type { Logger } from 'pino'
import type { Consumer } from '../sessions.ts'
import type { StoreClient } from '../store.ts'

/** Sessions that one replica of a feed works on at once. */
const SLOTS = 64
const FIRST_RETRY_MS = 500
const LAST_RETRY_MS = 300_000

/** The consumer that is to get one session's events. An agent's own has to be mounted for that session first. */
export type OpenConsumer = (
  session: SessionInfo,
) => Promise<{ consumer: Consumer | undefined; release(): void }>

/** One replica of one feed. The store leases it sessions that are behind, and it reads each one's log from its cursor on. */
export class FeedReader {
  readonly #feed: Feed
  readonly #open: OpenConsumer
  readonly #store: StoreClient
  readonly #log: Logger
  readonly #held = new Map<string, FeedProgress>()
  readonly #working = new Set<Promise<void>>()
  /** Past this, other replicas may have these sessions. */
  #leasedUntil = 0
  #stopping = false

  constructor(feed: Feed, open: OpenConsumer, store: StoreClient, log: Logger) {
    this.#feed = feed
    this.#open = open
    this.#store = store
    this.#log = log.child({ consumer: feed.name })
  }

  /** Reports, and takes more. True if there may be more than it had room for. `giveUp` is what handlers get. */
  async sync(giveUp: AbortSignal, patience?: AbortSignal): Promise<boolean> {
    const progress = [...this.#held.values()].map((entry) => ({ ...entry }))
    const released = progress.filter(({ releaseMs }) => releaseMs !== undefined)
    const room = this.#stopping ? 0 : SLOTS - progress.length + released.length
    const askedAt = Date.now()
    const leases = await this.#store.ask(
      undefined,
      SyncFeed,
      { feed: this.#feed, progress, room },
      patience,
    )
    this.#leasedUntil = askedAt + FEED_LEASE_MS
    for (const { uid } of released) this.#held.delete(uid)
    for (const lease of leases) {
      if (this.#held.has(lease.session.uid)) continue
      const work = this.#work(lease, giveUp).finally(() => this.#working.delete(work))
      this.#working.add(work)
    }
    return room > 0 && leases.length === room
  }

  /** Resolves once the sessions in hand are done with. */
  async settled(): Promise<void> {
    await Promise.all(this.#working)
  }

  /** Takes nothing more. Each session in hand is let go after its current event. */
  stop(): void {
    this.#stopping = true
  }

  async #work(lease: FeedLease, signal: AbortSignal): Promise<void> {
    const { uid, tenant, id } = lease.session
    const progress: FeedProgress = { uid, seq: lease.after, failures: lease.failures }
    this.#held.set(uid, progress)
    try {
      const { consumer, release } = await this.#open(lease.session)
      if (consumer) await this.#deliver(consumer, lease, progress, signal).finally(release)
      else release()
      progress.releaseMs = consumer ? 0 : FEED_LEASE_MS
    } catch (error) {
      progress.releaseMs = Math.min(FIRST_RETRY_MS * 2 ** progress.failures++, LAST_RETRY_MS)
      const where = { tenant, session: id, seq: progress.seq + 1, attempt: progress.failures }
      this.#log.warn(
        where,
        `a consumer failed on an event, and will get it again: ${messageOf(error)}`,
      )
    }
  }

  async #deliver(
    consumer: Consumer,
    { session, after, until, since = '' }: FeedLease,
    progress: FeedProgress,
    signal: AbortSignal,
  ) {
    for await (const page of this.#store.pages(session, {
      after,
      until,
      types: consumer.types && [...consumer.types],
    })) {
      for (const event of page) {
        if (this.#stopping || Date.now() > this.#leasedUntil) return
        progress.seq = event.seq - 1
        if (event.time >= since)
          await consumer.handle(event, { session, attempt: progress.failures + 1, signal })
        Object.assign(progress, { seq: event.seq, failures: 0 })
      }
    }
    Object.assign(progress, { seq: until, failures: 0 })
  }
}
