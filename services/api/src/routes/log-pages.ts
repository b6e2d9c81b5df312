import { LIMITS, MB } from '@drover/contracts/limits'
import type { SessionRef } from '@drover/contracts/sessions'
import { type EventPage, ReadEvents } from '@drover/contracts/store'
import type { Lease, StoreClient } from '@drover/plugin'
import { LRUCache } from 'lru-cache'

const PAGES_AHEAD = 2
/** A page larger than this is not prefetched. */
const AHEAD_BYTES = 2 * MB

/**
 * Reads pages of logs, with read-ahead. A page passes through four processes in sequence. So when a
 * client asks for full pages, the next ones are fetched while it handles the current one. Events
 * never change, so a prefetched page cannot be stale.
 */
export class LogPages {
  readonly #store: Pick<StoreClient, 'ask' | 'metered'>
  readonly #ahead = new LRUCache<string, Promise<EventPage | undefined>>({
    max: 16,
    ttl: 2000,
    ttlAutopurge: true,
  })

  constructor(store: Pick<StoreClient, 'ask' | 'metered'>) {
    this.#store = store
  }

  /** Reads at most `limit` events after the seq `after`. `head` is the log's last seq. */
  async read(
    session: SessionRef,
    head: number,
    after: number,
    limit: number,
    lease?: Lease,
  ): Promise<EventPage> {
    if (after >= head) return { json: '[]', next: null }
    const endOf = (start: number): number =>
      Math.min(head, start + Math.min(limit, LIMITS.pageEvents))
    const keyOf = (start: number): string => `${session.uid} ${start} ${endOf(start)}`
    const rangeOf = (start: number) => ({
      session,
      after: start,
      until: endOf(start),
      limit: LIMITS.pageEvents,
    })

    const fetch = (start: number): Promise<EventPage | undefined> =>
      this.#store
        .ask(session, ReadEvents, { ...rangeOf(start), maxBytes: AHEAD_BYTES })
        .then((page) => (page.withheld ? undefined : page))
        .catch(() => undefined)

    const end = endOf(after)
    const readAhead = (): void => {
      if (limit < LIMITS.pageEvents) return
      for (
        let count = 0, start = end;
        count < PAGES_AHEAD && start < head;
        count++, start = endOf(start)
      ) {
        if (!this.#ahead.has(keyOf(start))) this.#ahead.set(keyOf(start), fetch(start))
      }
    }

    const load = (): Promise<EventPage> => this.#store.metered(lease).page(session, rangeOf(after))
    const prefetched = this.#take(keyOf(after), lease)
    // A full page is seldom small, so `load` would ask for its size first. Reserving the most saves that.
    const isReserved =
      !prefetched && end - after === LIMITS.pageEvents && lease?.tryAcquire(AHEAD_BYTES)
    const reading =
      (isReserved ? fetch(after) : prefetched)?.then((page) => {
        if (page) return page
        lease?.release()
        return load()
      }) ?? load()
    // A page of large events ends early, and the prefetched pages then start at the wrong seq. So
    // prefetch before this page has arrived only at the start of a log, or after a cache hit.
    if (prefetched || after === 0) readAhead()
    const page = await reading
    if (page.next !== null) return page
    readAhead()
    return { json: page.json, next: end < head ? end : null }
  }

  /** A prefetched page that the lease has no room for is dropped, so that it holds no memory. */
  #take(key: string, lease: Lease | undefined): Promise<EventPage | undefined> | undefined {
    const prefetched = this.#ahead.get(key)
    this.#ahead.delete(key)
    return prefetched?.then((page) =>
      page && lease?.tryAcquire(page.json.length) !== false ? page : undefined,
    )
  }
}
