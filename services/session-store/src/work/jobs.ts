import { hasCode } from '@drover/contracts/errors'
import { type Address, serviceAt } from '@drover/contracts/subjects'
import { runPeriodically } from '@drover/plugin'
import type { DueJob, JobLimits, Jobs, SessionJob } from '@drover/plugin/store'
import type { StoreContext } from '../log/journal.ts'
import { JobTable } from '../postgres/jobs.ts'
import { JobSlots } from './job-slots.ts'

type Handler = (job: DueJob) => Promise<unknown>

const POLL_MS = 250
const LEASE_MS = 3000
const RENEW_MS = 1000
const MAX_BACKOFF_MS = 10 * 60_000
const DEFAULT_LIMITS: JobLimits = { total: 1000, perTenant: 200 }

export const inject = ['bus', 'database', 'journal']

/**
 * Provides `ctx.jobs`, and runs the jobs that are due. Each kind has its own slots, which tenants
 * get in rotation, so a backlog delays only its own tenant and kind.
 */
export function apply(ctx: StoreContext): void {
  const { bus, journal, host, log } = ctx
  const table = new JobTable(ctx.database.db, host.lane)
  const kinds = new Map<string, { handler: Handler; slots: JobSlots }>()
  /** The running jobs, by id. The polling does not wait for them, so a slow job delays no other. */
  const running = new Map<string, { job: DueJob; leasedAt: number }>()
  /** The ids of jobs that have succeeded and are not deleted yet. */
  const done: string[] = []
  let lostStore: Address | undefined
  let mustEndLeases = false
  let alarm: { at: number; timer: NodeJS.Timeout } | undefined

  const handle: Jobs['handle'] = (kind, handler, limits = DEFAULT_LIMITS) => {
    kinds.set(kind, { handler: handler as Handler, slots: new JobSlots(limits) })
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
      rounds.runNow()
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
      const busy = [...running.values()].flatMap(({ job }) => (job.kind === kind ? job.tenant : []))
      const tenants = new Set(rows.map(({ tenant }) => tenant))
      return (kinds.get(kind)?.slots.share(tenants, busy) ?? []).map((share) => ({
        kind,
        ...share,
      }))
    })
    if (shares.length > 0) for (const job of await table.lease(shares, LEASE_MS)) void run(job)
  }

  /** Runs a round at this time, unless a poll or an earlier alarm comes first and sets it again. */
  function wakeAt(due: number): void {
    const wait = due - Date.now()
    if (wait > 2 * POLL_MS || (alarm && alarm.at <= due)) return
    clearTimeout(alarm?.timer)
    const ring = (): void => {
      alarm = undefined
      rounds.runNow()
    }
    alarm = { at: due, timer: setTimeout(ring, Math.max(0, wait) + 1).unref() }
  }

  const deleteDone = (): Promise<void> => table.delete(done.splice(0))
  const rounds = runPeriodically(ctx, POLL_MS, 'the running of jobs', async () => {
    await deleteDone()
    if (mustEndLeases) await table.endLeases(LEASE_MS)
    mustEndLeases = false
    await renewLeases()
    // In the other order, both queries would miss a job that falls due between them.
    const wait = await table.nextDueIn(2 * POLL_MS)
    if (wait !== undefined) wakeAt(Date.now() + wait)
    await startDue()
  })
  handle('alarm', ({ uid }: SessionJob) => journal.write(uid, { operation: { kind: 'alarm' } }))
  ctx.provide('jobs', {
    handle,
    add: (jobs, tx) => table.add(jobs, tx),
    cancel: (job, tx) => table.cancel(job, tx),
    finish: (job, next) => table.finish(job, next),
    countFailing: () => table.countFailing(),
    runNow: rounds.runNow,
  })
  // A lease does not record which store has it, so when any store dies all leases end. A job that a
  // live store is running may then run twice.
  ctx.effect(() =>
    bus.onAbsent((address) => {
      if (address === lostStore || serviceAt(address) !== 'session-store') return
      lostStore = address
      mustEndLeases = true
      rounds.runNow()
    }),
  )
  ctx.on('service/drain', deleteDone)
  ctx.on('store/committed', (commit) => {
    for (const { due } of commit.jobs) {
      if (due === undefined) rounds.runNow()
      else wakeAt(due)
    }
  })
}
