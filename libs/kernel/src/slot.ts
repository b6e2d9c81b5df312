import type { FairSemaphore, Release } from './fair-semaphore.ts'

/** One unit of a semaphore. The task that holds it can release it for the length of a wait. */
export class Slot {
  readonly #semaphore: FairSemaphore
  readonly #tenant: string
  readonly #signal: AbortSignal
  #release: Release | undefined

  /** `signal` aborts any wait for the slot. */
  constructor(semaphore: FairSemaphore, tenant: string, signal: AbortSignal) {
    this.#semaphore = semaphore
    this.#tenant = tenant
    this.#signal = signal
  }

  async acquire(): Promise<void> {
    this.#release = await this.#semaphore.acquire(this.#tenant, { signal: this.#signal })
  }

  release(): void {
    this.#release?.()
    this.#release = undefined
  }

  /** Releases the slot until `wait` resolves, and then acquires one again. */
  readonly waitOutside = async <Result>(wait: Promise<Result>): Promise<Result> => {
    if (!this.#release) return wait
    this.release()
    const result = await wait
    await this.acquire()
    return result
  }
}
