import { LIMITS } from '@drover/contracts/limits'
import { FairSemaphore, type Release } from './fair-semaphore.ts'

/** Memory that tenants share, in bytes. A task takes a lease on it before it loads something large. */
export class ByteBudget extends FairSemaphore {
  /** Once `signal` aborts, the lease's waits end and it acquires nothing more. */
  lease(tenant: string, signal?: AbortSignal): Lease {
    return new Lease(this, tenant, signal)
  }
}

/**
 * One task's part of a budget. Up to `LIMITS.smallBytes` is free, so ordinary work never waits behind large work.
 * A lease never waits while it holds bytes, so leases cannot deadlock: to hold another amount, release it first.
 */
export class Lease {
  readonly #budget: ByteBudget
  readonly #tenant: string
  readonly #signal: AbortSignal | undefined
  #grant: Promise<Release> | undefined
  #release: Release | undefined

  constructor(budget: ByteBudget, tenant: string, signal?: AbortSignal) {
    this.#budget = budget
    this.#tenant = tenant
    this.#signal = signal
  }

  get held(): boolean {
    return this.#release !== undefined
  }

  /** Waits for the tenant's turn, and for the bytes to be free. Does nothing if the lease is held already. */
  async acquire(bytes: number): Promise<void> {
    if (this.tryAcquire(bytes)) return
    this.#grant ??= this.#budget.acquire(this.#tenant, { weight: bytes, signal: this.#signal })
    const grant = this.#grant
    const release = await grant
    if (this.#grant === grant) this.#release = release
    else release()
  }

  /** False if `acquire` would have to wait. */
  tryAcquire(bytes: number): boolean {
    if (bytes <= LIMITS.smallBytes) return true
    if (!this.#grant && !this.#signal?.aborted)
      this.#release ??= this.#budget.tryAcquire(this.#tenant, bytes)
    return this.held
  }

  /** Bytes that are still being waited for are given back as soon as they are granted. */
  readonly release = (): void => {
    this.#release?.()
    this.#grant = this.#release = undefined
  }
}
