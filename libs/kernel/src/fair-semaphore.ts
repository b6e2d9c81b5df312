import { Rotation } from './rotation.ts'

/** Releases what was acquired. Calling it again does nothing. */
export type Release = () => void

export interface AcquireOptions {
  /**
   * How much capacity to take, such as a number of bytes. Default 1. A weight above the tenant's
   * limit counts as that limit.
   */
  weight?: number
  /** Aborts the wait, which then rejects with the signal's reason. */
  signal?: AbortSignal
}

interface Waiter {
  weight: number
  grant(release: Release): void
}

/**
 * A weighted semaphore that is fair between tenants. Waiting tenants are served round robin, and
 * each tenant's requests in the order that they arrived.
 *
 * @example
 * const downloads = new FairSemaphore(16, { perTenant: 4 })
 * const response = await downloads.run(call.tenant, () => fetch(url), { signal: call.signal })
 */
export class FairSemaphore {
  readonly #perTenant: number
  readonly #held = new Map<string, number>()
  readonly #waiters = new Map<string, Set<Waiter>>()
  readonly #rotation = new Rotation()
  #free: number

  /** One tenant may hold all of `capacity`, unless `perTenant` is lower. */
  constructor(capacity: number, { perTenant = capacity }: { perTenant?: number } = {}) {
    this.#free = capacity
    this.#perTenant = Math.min(perTenant, capacity)
  }

  /**
   * Whether any request is waiting for capacity that this tenant could release. A tenant that waits
   * only because of its own limit does not count for other tenants.
   */
  isContended(tenant: string): boolean {
    return this.#waiters.has(tenant) || this.#next() !== undefined
  }

  /** How many of the tenant's requests are waiting. */
  waiting(tenant: string): number {
    return this.#waiters.get(tenant)?.size ?? 0
  }

  /** Acquires the weight if that needs no wait. Returns undefined otherwise. */
  tryAcquire(tenant: string, weight = 1): Release | undefined {
    const needed = Math.min(weight, this.#perTenant)
    const fits = needed <= this.#free && this.#isWithinLimit(tenant, needed)
    return fits && !this.#waiters.has(tenant) && !this.#next()
      ? this.#take(tenant, needed)
      : undefined
  }

  /** Waits until the weight is granted, and returns the function that releases it. */
  async acquire(tenant: string, { weight = 1, signal }: AcquireOptions = {}): Promise<Release> {
    signal?.throwIfAborted()
    const release = this.tryAcquire(tenant, weight)
    if (release) return release

    const { promise, resolve, reject } = Promise.withResolvers<Release>()
    const waiter: Waiter = { weight: Math.min(weight, this.#perTenant), grant: resolve }
    const abort = (): void => {
      this.#dequeue(tenant, waiter)
      reject(signal?.reason)
      this.#grant()
    }
    signal?.addEventListener('abort', abort)
    this.#waiters.set(tenant, (this.#waiters.get(tenant) ?? new Set()).add(waiter))
    this.#rotation.add(tenant)
    this.#grant()
    return promise.finally(() => signal?.removeEventListener('abort', abort))
  }

  /** Holds the weight for as long as `task` runs. */
  async run<Result>(
    tenant: string,
    task: () => Result | Promise<Result>,
    options?: AcquireOptions,
  ): Promise<Result> {
    const release = await this.acquire(tenant, options)
    try {
      return await task()
    } finally {
      release()
    }
  }

  #isWithinLimit(tenant: string, weight: number): boolean {
    return (this.#held.get(tenant) ?? 0) + weight <= this.#perTenant
  }

  /** The next request to grant. It stays next until it fits, so small ones cannot starve it. */
  #next(): [tenant: string, waiter: Waiter] | undefined {
    for (const tenant of this.#rotation) {
      const [waiter] = this.#waiters.get(tenant) ?? []
      if (waiter && this.#isWithinLimit(tenant, waiter.weight)) return [tenant, waiter]
    }
    return undefined
  }

  #grant(): void {
    for (let next = this.#next(); next && next[1].weight <= this.#free; next = this.#next()) {
      const [tenant, waiter] = next
      this.#dequeue(tenant, waiter)
      waiter.grant(this.#take(tenant, waiter.weight))
    }
  }

  #dequeue(tenant: string, waiter: Waiter): void {
    const waiters = this.#waiters.get(tenant)
    if (!waiters?.delete(waiter) || waiters.size > 0) return
    this.#waiters.delete(tenant)
    this.#rotation.delete(tenant)
  }

  #take(tenant: string, weight: number): Release {
    this.#rotation.served(tenant)
    this.#count(tenant, weight)
    let released = false
    return () => {
      if (released) return
      released = true
      this.#count(tenant, -weight)
      this.#grant()
    }
  }

  #count(tenant: string, change: number): void {
    const held = (this.#held.get(tenant) ?? 0) + change
    if (held > 0) this.#held.set(tenant, held)
    else this.#held.delete(tenant)
    this.#free -= change
  }
}
