import { DroverError } from '@drover/contracts/errors'
import { Id } from '@drover/contracts/ids'
import type { SessionState } from '@drover/contracts/sessions'
import { Rotation } from '@drover/kernel/rotation'
import { runPeriodically } from '@drover/plugin'
import { type Commit, type Persistence, type RunningGroup, stateOf } from '@drover/plugin/store'
import { Locked } from '@drover/runtime/store-handler'
import { z } from 'zod'
import type { SessionJournal, StoreContext } from '../log/journal.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    admission: Admission
  }
}

const running = z.int().positive().describe('How many turns of one tenant may run at once')
const backlog = z
  .int()
  .min(0)
  .describe('How many turns of one tenant may wait to start. Beyond that, callers get 429')

export const Config = z.strictObject({
  maxRunning: z
    .int()
    .positive()
    .default(2000)
    .describe('How many turns may run at once in the whole deployment'),
  perTenant: z
    .strictObject({ running: running.default(1024), backlog: backlog.default(100_000) })
    .prefault({}),
  tenants: z
    .record(Id, z.strictObject({ running: running.optional(), backlog: backlog.optional() }))
    .default({})
    .describe('Overrides of perTenant, by tenant'),
})
type Config = z.infer<typeof Config>

/** A backlog of up to this many sessions can be counted several times a second. */
const CHEAP_TO_COUNT = 10_000

/** A session whose row is locked stays in the backlog. The others are still admitted. */
function ignoreLocked(error: unknown): void {
  if (!(error instanceof Locked)) throw error
}

/** A number of sessions for each tenant. */
class TenantCounts extends Map<string, number> {
  total = 0
  /** The sessions that were added while a recount is running. Its query may miss them. */
  #since: Map<string, number> | undefined

  of(tenant: string): number {
    return this.get(tenant) ?? 0
  }

  add(tenant: string, change: number): void {
    const count = Math.max(0, this.of(tenant) + change)
    this.total += count - this.of(tenant)
    if (count > 0) this.set(tenant, count)
    else this.delete(tenant)
    if (change > 0) this.#since?.set(tenant, (this.#since.get(tenant) ?? 0) + change)
  }

  /**
   * Replaces the counts with those that `read` returns. It errs on the high side: counting a
   * session twice only delays a turn until the next count, but missing one would break a limit.
   */
  async recount(read: () => Promise<Iterable<readonly [string, number]>>): Promise<void> {
    const since = new Map<string, number>()
    this.#since = since
    const counts = await read().finally(() => (this.#since = undefined))
    this.clear()
    this.total = 0
    for (const [tenant, sessions] of [...counts, ...since]) this.add(tenant, sessions)
  }
}

/**
 * Limits how many turns run at once. The rest wait in PostgreSQL, as the backlog, and tenants are
 * admitted from it in rotation, which a FIFO queue cannot do. Between recounts a replica sees only
 * its own commits, so the limits are approximate.
 */
export class Admission {
  readonly running = new TenantCounts()
  readonly backlog = new TenantCounts()
  readonly #rotation = new Rotation()
  /** Admitted, and not yet committed. */
  readonly #entering = new TenantCounts()
  readonly #config: Config
  readonly #persistence: Persistence
  readonly #journal: SessionJournal

  constructor({ persistence, journal }: StoreContext, config: Config) {
    this.#config = config
    this.#persistence = persistence
    this.#journal = journal
  }

  /**
   * Calls `write`, and tells it whether the tenant's new turn may start at once. Throws OVERLOADED
   * if the turn must wait and the tenant's backlog is full.
   */
  async enter<Result>(
    tenant: string,
    write: (admitted: boolean) => Promise<Result>,
  ): Promise<Result> {
    const admitted = this.mayStart(tenant)
    const limit = this.#config.tenants[tenant]?.backlog ?? this.#config.perTenant.backlog
    if (!admitted && this.backlog.of(tenant) >= limit)
      throw new DroverError(
        'OVERLOADED',
        `${limit} turns of this tenant are already waiting to start`,
      )
    if (!admitted) return write(false)
    this.#entering.add(tenant, 1)
    try {
      return await write(true)
    } finally {
      this.#entering.add(tenant, -1)
    }
  }

  /** Whether a new turn of the tenant can start without overtaking one that waits. */
  mayStart(tenant: string): boolean {
    return this.backlog.of(tenant) === 0 && this.#room(tenant) > 0 && !this.isContended(tenant)
  }

  /**
   * Whether another tenant has a turn that waits for a place, and is not held back by a limit of
   * its own.
   */
  isContended(tenant: string): boolean {
    return (
      this.backlog.total > 0 &&
      this.backlog.keys().some((other) => other !== tenant && this.#ownRoom(other) > 0)
    )
  }

  /** How many turns of the tenant can start before half of its places, or of all, are taken. */
  spare(tenant: string): number {
    const { maxRunning, perTenant, tenants } = this.#config
    const own = tenants[tenant]?.running ?? perTenant.running
    if (!this.mayStart(tenant)) return 0
    return Math.min(
      Math.ceil(own / 2) - this.running.of(tenant),
      Math.ceil(maxRunning / 2) - this.running.total,
    )
  }

  get isFull(): boolean {
    return this.running.total >= this.#config.maxRunning
  }

  count({ before, after }: Commit): void {
    const [from, to] = [stateOf(before.ledger), stateOf(after.ledger)]
    if (from === to) return
    this.#countsOf(from)?.add(after.info.tenant, -1)
    this.#countsOf(to)?.add(after.info.tenant, 1)
  }

  async countRunning(): Promise<RunningGroup[]> {
    let groups: RunningGroup[] = []
    await this.running.recount(async () => {
      groups = await this.#persistence.countRunning()
      return groups.map(({ tenant, sessions }) => [tenant, sessions] as const)
    })
    return groups
  }

  countBacklog(): Promise<void> {
    return this.backlog.recount(() => this.#persistence.backlog())
  }

  async admit(): Promise<void> {
    for (const { tenant, places } of this.shares()) {
      const uids = await this.#persistence.nextInBacklog(tenant, places)
      if (uids.length === 0) this.backlog.add(tenant, -this.backlog.of(tenant))
      await Promise.all(
        uids.map((uid) =>
          this.#journal.write(uid, { operation: { kind: 'admit' } }).catch(ignoreLocked),
        ),
      )
    }
  }

  /**
   * Shares the free places among the tenants that wait: those with the fewest running turns first,
   * and equals in rotation. Each share must be used before the next is asked for.
   */
  *shares(): Generator<{ tenant: string; places: number }> {
    this.#rotation.update(this.backlog)
    const tenants = [...this.#rotation].sort((a, b) => this.running.of(a) - this.running.of(b))
    for (const [index, tenant] of tenants.entries()) {
      const share = Math.ceil(
        (this.#config.maxRunning - this.running.total) / (tenants.length - index),
      )
      const places = Math.min(share, this.#room(tenant))
      if (places <= 0) continue
      this.#rotation.served(tenant)
      yield { tenant, places }
    }
  }

  #room(tenant: string): number {
    return Math.min(
      this.#ownRoom(tenant),
      this.#config.maxRunning - this.running.total - this.#entering.total,
    )
  }

  #ownRoom(tenant: string): number {
    const { perTenant, tenants } = this.#config
    return (
      (tenants[tenant]?.running ?? perTenant.running) -
      this.running.of(tenant) -
      this.#entering.of(tenant)
    )
  }

  #countsOf(state: SessionState): TenantCounts | undefined {
    if (state === 'running') return this.running
    return state === 'queued' ? this.backlog : undefined
  }
}

export const inject = ['persistence', 'journal']

export function apply(ctx: StoreContext, config: Config): void {
  const admission = new Admission(ctx, config)
  ctx.provide('admission', admission)
  ctx.provide('turnCounts', {
    get running() {
      return admission.running.total
    },
    get queued() {
      return admission.backlog.total
    },
    spare: (tenant) => admission.spare(tenant),
  })
  const counting = runPeriodically(ctx, 1000, 'counting the backlog', () =>
    admission.countBacklog(),
  )
  const admitting = runPeriodically(ctx, 200, 'admitting from the backlog', () => admission.admit())
  // Another replica may have put a tenant in the backlog. This replica must learn of it soon, so
  // that its sessions make room.
  runPeriodically(ctx, 200, 'checking for a new backlog', async () => {
    if (admission.isFull && admission.backlog.total < CHEAP_TO_COUNT) counting.runNow()
  })
  ctx.on('store/committed', (commit) => {
    admission.count(commit)
    if (admission.backlog.total > 0 && commit.after.ledger.wake !== 'pending') admitting.runNow()
  })
}
