import type { Context } from '@deepseek-ai/cordis'
import { hasCode } from '@drover/contracts/errors'
import { type Address, serviceAt } from '@drover/contracts/subjects'
import type { DueJob } from '@drover/plugin/persistence'
import { runPeriodically } from '@drover/runtime/serve'
import { JobTable } from '../postgres/jobs.ts'
import { type JobLimits, JobSlots } from './job-slots.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    jobs: Jobs
  }
}

/** It may run more than once, and on two replicas at a time. If it throws, it runs again, later each time. */
export type JobHandler = (job: DueJob) => Promise<unknown>

/** The store's own pending work. A job commits with its cause: see `store/before-commit`. */
export interface Jobs {
  table: JobTable
  /** Returns the function that removes the handler. */
  handle(kind: string, handler: JobHandler, limits?: JobLimits): () => void
  /** Looks for due jobs now, instead of in the next round. */
  kick(): void
}

const LEASE_MS = 3000
const RENEW_MS = 1000
const MAX_BACKOFF_MS = 10 * 60_000
const DEFAULT_LIMITS: JobLimits = { total: 1000, perTenant: 200 }

export const inject = ['bus', 'database', 'journal']

/** Runs due jobs. Each kind has its own slots, which tenants get in rotation, so a backlog delays only its own tenant and kind. */
export function apply(ctx: Context): void {
  const { bus, journal, host, log } = ctx
  const table = new JobTable(ctx.database.db, host.lane)
  const kinds = new Map<string, { handler: JobHandler; slots: JobSlots }>()
  /** By id. No round waits for these, so a slow job holds up no other. */
  const running = new Map<string, { job: DueJob; leasedAt: number }>()
  const done: string[] = []
  let lostStore: Address | undefined
  let mustEndLeases = false

  function handle(kind: string, handler: JobHandler, limits = DEFAULT_LIMITS): () => void {
    kinds.set(kind, { handler, slots: new JobSlots(limits) })
    return () => kinds.delete(kind)
  }

  async function run(job: DueJob): Promise<void> {
    const { id, kind, attempt, tenant } = job
    const handler = kinds.get(kind)?.handler
    if (!handler || running.has(id) || done.includes(id)) return
    running.set(id, { job, leasedAt: performance.now() })
    try {
      await handler(job)
      done.push(id)
      rounds.kick()
    } catch (err) {
      if (hasCode(err, 'UNAVAILABLE')) return
      log.error({ err, kind, attempt, tenant }, 'a job failed, and will be tried again')
      await table.postpone([id], Math.min(attempt * LEASE_MS, MAX_BACKOFF_MS)).catch(() => {})
    } finally {
      running.delete(id)
    }
  }

  async function renewLeases(): Promise<void> {
    const now = performance.now()
    const aging = [...running.values()].filter(({ leasedAt }) => now - leasedAt > RENEW_MS)
    for (const lease of aging) lease.leasedAt = now
    await table.postpone(
      aging.map(({ job }) => job.id),
      LEASE_MS,
    )
  }

  async function startDue(): Promise<void> {
    const due = Map.groupBy(await table.dueTenants([...kinds.keys()]), ({ kind }) => kind)
    const shares = [...due].flatMap(([kind, rows]) => {
      const holders = [...running.values()].flatMap(({ job }) =>
        job.kind === kind ? job.tenant : [],
      )
      const tenants = new Set(rows.map(({ tenant }) => tenant))
      return (kinds.get(kind)?.slots.share(tenants, holders) ?? []).map((share) => ({
        kind,
        ...share,
      }))
    })
    if (shares.length > 0) for (const job of await table.take(shares, LEASE_MS)) void run(job)
  }

  const finish = (): Promise<void> => table.finish(done.splice(0))
  const rounds = runPeriodically(ctx, 250, 'the running of jobs', async () => {
    await finish()
    if (mustEndLeases) await table.endLeases(LEASE_MS)
    mustEndLeases = false
    await renewLeases()
    await startDue()
  })
  handle('alarm', ({ uid }) => journal.write(uid, { operation: { kind: 'alarm' } }))
  ctx.provide('jobs', { table, handle, kick: rounds.kick })
  // A lease does not name its holder, so the death of a store ends them all. A job may run twice.
  ctx.effect(() =>
    bus.onAbsent((address) => {
      if (address === lostStore || serviceAt(address) !== 'session-store') return
      lostStore = address
      mustEndLeases = true
      rounds.kick()
    }),
  )
  ctx.on('service/drain', finish)
  ctx.on('store/committed', (commit) => {
    if (commit.jobs.some(({ due }) => due === undefined)) rounds.kick()
  })
}
