import type { FairSemaphore, Release } from './fair-semaphore.ts'

/** One unit of a semaphore, held by a task that may give it up while it only waits. */
export class Slot {
  readonly #semaphore: FairSemaphore
  readonly #tenant: string
  readonly #signal: AbortSignal
  #release: Release | undefined

  /** `signal` ends any wait for the slot. */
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

  /** Gives the slot up until `wait` resolves, and then waits for one again. */
  readonly waitOutside = async <Result>(wait: Promise<Result>): Promise<Result> => {
    if (!this.#release) return wait
    this.release()
    const result = await wait
    await this.acquire()
    return result
  }
}
