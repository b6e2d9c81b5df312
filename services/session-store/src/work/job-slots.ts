import { Rotation } from '@drover/kernel/rotation'

export interface JobLimits {
  /** How many jobs of the kind one replica runs at a time. */
  total: number
  /** How many of those may be one tenant's. */
  perTenant: number
}

/** Shares the slots for one kind of job between tenants, in rotation. */
export class JobSlots {
  readonly #limits: JobLimits
  readonly #rotation = new Rotation()

  constructor(limits: JobLimits) {
    this.#limits = limits
  }

  /** How many jobs each tenant with due jobs may start now. `running` has the tenant of each job that holds a slot. */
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
