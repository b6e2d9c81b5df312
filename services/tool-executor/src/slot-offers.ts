import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { OFFER_MS, type SlotOffer } from '@drover/contracts/direct-calls'
import { upTo } from '@drover/kernel/cache'
import { LRUCache } from 'lru-cache'

/** After a sign that calls wait for slots, none is offered for this long. They go in fair order. */
const CONTENDED_MS = 1000
/**
 * A call that arrives later than this after its offer is returned. This worker may have been frozen,
 * and the model told that the call's outcome is unknown.
 */
const STALE_MS = 1000
/** A call whose token has been forgotten is not run, and ends as unknown. */
const MAX_TOKENS = 10_000

/** The slots that this worker has offered to the stores. See `contracts/src/direct-calls.ts`. */
export class SlotOffers {
  readonly #now: () => number
  /** The tokens with which no call has started, and when each was offered. */
  readonly #unused = new LRUCache<string, number | 'withdrawn'>(upTo(MAX_TOKENS))
  #contendedAt = -Infinity
  #cancelledAt = -Infinity
  #offeredAt = -Infinity

  constructor(now = () => performance.now()) {
    this.#now = now
  }

  /** Notes that a call has waited for a slot, or has found none. */
  noteContention(): void {
    this.#contendedAt = this.#now()
  }

  /** A cancel can overtake its call, so the calls that are on their way now are returned. */
  noteCancel(): void {
    this.#cancelledAt = this.#now()
  }

  /** Undefined while calls wait for slots. */
  make(kind: string, { needsClaim }: { needsClaim: boolean }): SlotOffer | undefined {
    const now = this.#now()
    if (now - this.#contendedAt < CONTENDED_MS) return undefined
    if (!needsClaim) return { kind }
    const token = randomUUID()
    this.#unused.set(token, now)
    this.#offeredAt = now
    return { kind, token }
  }

  /** True at most once for a token. The worker may then start the call. */
  redeem(token: string): boolean {
    const offeredAt = this.#unused.peek(token)
    const oldest = Math.max(this.#cancelledAt, this.#now() - STALE_MS)
    return typeof offeredAt === 'number' && offeredAt > oldest && this.#unused.delete(token)
  }

  /** Records that a redeemed token's call was not started after all. */
  markUnstarted(token: string): void {
    this.#unused.set(token, 'withdrawn')
  }

  /** True if no call has started with the token. None will from now on. */
  withdraw(token: string): boolean {
    if (!this.#unused.has(token)) return false
    this.markUnstarted(token)
    return true
  }

  /** Resolves once the stores have stopped claiming calls for this worker, so that it can exit. */
  async expired(): Promise<void> {
    const ms = this.#offeredAt + 2 * OFFER_MS - this.#now()
    if (ms > 0) await sleep(ms)
  }
}
