import { messageOf, retryAfterOf } from '@drover/contracts/errors'
import {
  FEED_LEASE_MS,
  type Feed,
  type FeedLease,
  type FeedProgress,
  SyncFeed,
} from '@drover/contracts/feeds'
import type { SessionInfo } from '@drover/contracts/sessions'
import type { Consumer, StoreClient } from '@drover/plugin'
import type { Logger } from 'pino'

/** How many sessions one replica of a feed handles at once. */
const SLOTS = 64
const FIRST_RETRY_MS = 500
const MAX_RETRY_MS = 300_000

/** Returns the consumer for one session. An agent's own consumer is mounted for it first. */
export type OpenConsumer = (
  session: SessionInfo,
) => Promise<{ consumer: Consumer | undefined; release(): void }>

/**
 * One replica of a feed. It leases sessions that have undelivered events, and reads each log from
 * its cursor.
 */
export class FeedReader {
  readonly #feed: Feed
  readonly #open: OpenConsumer
  readonly #store: StoreClient
  readonly #log: Logger
  readonly #held = new Map<string, FeedProgress>()
  readonly #working = new Set<Promise<void>>()
  /** After this time, the store may lease these sessions to other replicas. */
  #leasedUntil = 0
  #stopping = false

  constructor(feed: Feed, open: OpenConsumer, store: StoreClient, log: Logger) {
    this.#feed = feed
    this.#open = open
    this.#store = store
    this.#log = log.child({ consumer: feed.name })
  }

  /** Reports progress and leases more sessions. Returns true if more may be waiting. */
  async sync(handlerSignal: AbortSignal, signal?: AbortSignal): Promise<boolean> {
    const progress = [...this.#held.values()].map((entry) => ({ ...entry }))
    const released = progress.filter(({ releaseMs }) => releaseMs !== undefined)
    const room = this.#stopping ? 0 : SLOTS - progress.length + released.length
    const askedAt = Date.now()
    const leases = await this.#store.ask(
      undefined,
      SyncFeed,
      { feed: this.#feed, progress, room },
      signal,
    )
    this.#leasedUntil = askedAt + FEED_LEASE_MS
    for (const { uid } of released) this.#held.delete(uid)
    for (const lease of leases) {
      if (this.#held.has(lease.session.uid)) continue
      const work = this.#work(lease, handlerSignal).finally(() => this.#working.delete(work))
      this.#working.add(work)
    }
    return room > 0 && leases.length === room
  }

  /** Resolves once delivery has ended for every leased session. */
  async settled(): Promise<void> {
    await Promise.all(this.#working)
  }

  /** Stops leasing sessions. Each leased session is released after its current event. */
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
      const backoff = Math.min(FIRST_RETRY_MS * 2 ** progress.failures++, MAX_RETRY_MS)
      progress.releaseMs = Math.max(backoff, Math.ceil(retryAfterOf(error)))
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
    const types = consumer.types && [...consumer.types]
    const isWanted = consumer.reruns || !session.rerun
    for await (const page of isWanted ? this.#store.pages(session, { after, until, types }) : []) {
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
