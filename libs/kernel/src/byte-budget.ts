import { LIMITS } from '@drover/contracts/limits'
import { FairSemaphore, type Release } from './fair-semaphore.ts'

/**
 * A number of bytes of memory that tenants share fairly. A task acquires a lease before it loads
 * something large.
 */
export class ByteBudget extends FairSemaphore {
  /** Creates a lease that holds nothing yet. Once `signal` aborts, it can acquire nothing more. */
  lease(tenant: string, signal?: AbortSignal): Lease {
    return new Lease(this, tenant, signal)
  }
}

/**
 * One task's share of a `ByteBudget`. Amounts up to `LIMITS.smallBytes` are not counted, so small
 * work never waits behind large work. A lease never waits while it holds bytes, so leases cannot
 * deadlock. To hold a different amount, release it first.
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

  /** Waits until the bytes are granted. Does nothing if the lease is already held. */
  async acquire(bytes: number): Promise<void> {
    if (this.tryAcquire(bytes)) return
    this.#grant ??= this.#budget.acquire(this.#tenant, { weight: bytes, signal: this.#signal })
    const grant = this.#grant
    const release = await grant
    if (this.#grant === grant) this.#release = release
    else release()
  }

  /** Acquires the bytes if that needs no wait. Returns false otherwise. */
  tryAcquire(bytes: number): boolean {
    if (bytes <= LIMITS.smallBytes) return true
    if (!this.#grant && !this.#signal?.aborted)
      this.#release ??= this.#budget.tryAcquire(this.#tenant, bytes)
    return this.held
  }

  /** Releases the bytes. If an `acquire` is still waiting, its bytes are released once granted. */
  readonly release = (): void => {
    this.#release?.()
    this.#grant = this.#release = undefined
  }
}
