import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { OFFER_MS, type SlotOffer } from '@drover/contracts/direct-calls'
import { LRUCache } from 'lru-cache'

/** After a sign that calls wait for slots, none is offered for this long. They go in fair order. */
const CONTENDED_MS = 1000
/** A call whose token has been forgotten is not run, and ends as unknown. */
const MAX_TOKENS = 10_000

/** The slots that this worker has offered to the stores. See `contracts/src/direct-calls.ts`. */
export class SlotOffers {
  /** The tokens with which no call has started. `withdrawn` means that none will. */
  readonly #unused = new LRUCache<string, 'offered' | 'withdrawn'>({ max: MAX_TOKENS })
  #contendedAt = -Infinity
  #offeredAt = -Infinity

  /** Notes that a call has waited for a slot, or has found none. */
  noteContention(): void {
    this.#contendedAt = performance.now()
  }

  /** Undefined while calls wait for slots. */
  make(kind: string, { needsClaim }: { needsClaim: boolean }): SlotOffer | undefined {
    const now = performance.now()
    if (now - this.#contendedAt < CONTENDED_MS) return undefined
    if (!needsClaim) return { kind }
    const token = randomUUID()
    this.#unused.set(token, 'offered')
    this.#offeredAt = now
    return { kind, token }
  }

  /** True at most once for a token. The worker may then start the call. */
  redeem(token: string): boolean {
    return this.#unused.peek(token) === 'offered' && this.#unused.delete(token)
  }

  /** Records that a redeemed token's call was not started after all. */
  giveBack(token: string): void {
    this.#unused.set(token, 'withdrawn')
  }

  /** True if no call has started with the token. None will from now on. */
  withdraw(token: string): boolean {
    if (!this.#unused.has(token)) return false
    this.giveBack(token)
    return true
  }

  /** Resolves once the stores have stopped claiming calls for this worker, so that it can exit. */
  async expired(): Promise<void> {
    const ms = this.#offeredAt + 2 * OFFER_MS - performance.now()
    if (ms > 0) await sleep(ms)
  }
}
