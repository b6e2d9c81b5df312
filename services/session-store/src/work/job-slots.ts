import { Rotation } from '@drover/kernel/rotation'
import type { JobLimits } from '@drover/plugin/store'

/** Shares the slots for one kind of job between tenants, in rotation. */
export class JobSlots {
  readonly #limits: JobLimits
  readonly #rotation = new Rotation()

  constructor(limits: JobLimits) {
    this.#limits = limits
  }

  /**
   * How many jobs each tenant in `due` may start now. `running` lists the tenant of each job that
   * is running.
   */
  share(due: ReadonlySet<string>, running: readonly string[]): { tenant: string; count: number }[] {
    const { total, perTenant } = this.#limits
    const held = Map.groupBy(running, (tenant) => tenant)
    let free = total - running.length
    const equalShare = Math.ceil(free / due.size)
    this.#rotation.update(due)
    return [...this.#rotation].flatMap((tenant) => {
      const count = Math.min(free, equalShare, perTenant - (held.get(tenant)?.length ?? 0))
      if (count <= 0) return []
      free -= count
      this.#rotation.served(tenant)
      return { tenant, count }
    })
  }
}
