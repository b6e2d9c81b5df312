import { FRESH_DISPATCH_MS } from '@drover/contracts/work'

/** After a dispatch that had waited, the next ones may stand for calls that were already given to a worker. */
const LINGER_MS = 2 * FRESH_DISPATCH_MS

/** Tells whether calls are waiting on a pool's queue, so that the store must say whose turn it is. */
export class Congestion {
  #until = 0

  /** Call it for each dispatch. Both times are in epoch milliseconds. */
  observe(queuedAt: number, now: number): boolean {
    if (now - queuedAt > FRESH_DISPATCH_MS) this.#until = now + LINGER_MS
    return now < this.#until
  }
}
