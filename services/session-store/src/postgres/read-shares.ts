import { FairSemaphore, type Release } from '@drover/kernel/fair-semaphore'

/**
 * Shares the read connections between tenants, so that a few tenants with slow reads cannot block
 * the others. Of two fifths, a tenant may hold only one. Another two fifths are open to any tenant,
 * and the rest are kept for the store's own work.
 */
export class ReadShares {
  readonly #single: FairSemaphore
  readonly #common: FairSemaphore

  constructor(connections: number) {
    const part = Math.max(1, Math.floor((2 * connections) / 5))
    this.#single = new FairSemaphore(part, { perTenant: 1 })
    this.#common = new FairSemaphore(part)
  }

  /** Returns undefined if no connection became free in time. */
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
