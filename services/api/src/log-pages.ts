import { LIMITS, MB } from '@drover/contracts/limits'
import type { SessionRef } from '@drover/contracts/sessions'
import { type EventPage, ReadEvents } from '@drover/contracts/store'
import type { Lease } from '@drover/kernel/byte-budget'
import type { StoreClient } from '@drover/runtime/store'
import { LRUCache } from 'lru-cache'

const PAGES_AHEAD = 2
/** A larger page is read only once it is asked for. */
const AHEAD_BYTES = 2 * MB

/**
 * Pages of logs. A page passes through four processes in turn, so for a caller who takes full ones, the next are read
 * while it is busy with this one. A range of seqs up to the head never changes, so none can be stale.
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

  /** At most `limit` events after `after`, of a log whose last seq is `head`. */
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

    const end = endOf(after)
    const readAhead = (): void => {
      if (limit < LIMITS.pageEvents) return
      for (
        let count = 0, start = end;
        count < PAGES_AHEAD && start < head;
        count++, start = endOf(start)
      ) {
        if (this.#ahead.has(keyOf(start))) continue
        const page = this.#store
          .ask(session, ReadEvents, { ...rangeOf(start), maxBytes: AHEAD_BYTES })
          .catch(() => undefined)
        this.#ahead.set(keyOf(start), page)
      }
    }

    const early = this.#ahead.get(keyOf(after))
    this.#ahead.delete(keyOf(after))
    const load = (): Promise<EventPage> => this.#store.metered(lease).page(session, rangeOf(after))
    const reading =
      early?.then((page) =>
        page && !page.withheld && lease?.tryAcquire(page.json.length) !== false ? page : load(),
      ) ?? load()
    // A page may end early, for its size, and the next then starts elsewhere. In such a log this guess is made only once.
    if (early || after === 0) readAhead()
    const page = await reading
    if (page.next !== null) return page
    readAhead()
    return { json: page.json, next: end < head ? end : null }
  }
}
