import { FairSemaphore, type Release } from '@drover/kernel/fair-semaphore'

/**
 * Tenants' shares of the read connections. Two fifths are lent one to a tenant, two fifths to whoever wants more, and
 * the rest are left for the store's own work. So a few tenants with slow reads cannot keep another from reading.
 */
export class ReadShares {
  readonly #single: FairSemaphore
  readonly #common: FairSemaphore

  constructor(connections: number) {
    const part = Math.max(1, Math.floor((2 * connections) / 5))
    this.#single = new FairSemaphore(part, { perTenant: 1 })
    this.#common = new FairSemaphore(part)
  }

  /** Undefined if none came free in time. */
  async acquire(tenant: string, timeoutMs: number): Promise<Release | undefined> {
    const atOnce = this.#common.tryAcquire(tenant) ?? this.#single.tryAcquire(tenant)
    if (atOnce) return atOnce
    const controller = new AbortController()
    const timer = setTimeout(() => controller.abort(), timeoutMs)
    const waits = [this.#common, this.#single].map((semaphore) =>
      semaphore.acquire(tenant, { signal: controller.signal }),
    )
    const first = await Promise.any(waits).catch(() => undefined)
    clearTimeout(timer)
    controller.abort()
    for (const wait of await Promise.allSettled(waits))
      if (wait.status === 'fulfilled' && wait.value !== first) wait.value()
    return first
  }
}
