import { type Context, DroverError } from '@drover/plugin'
import { type DueJob, type JobLimits, noSuchSession } from '@drover/plugin/store'
import { ReportFailing } from '../methods.ts'
import { advancer, type FailingPayload, type StartPayload } from './advance.ts'
import type { Config } from './config.ts'
import type { Active, Input } from './decide.ts'
import { JOBS, scheduleOf, type TimerPayload } from './jobs.ts'
import { type Db, parse, selectSchedules } from './tables.ts'

type Finished = Extract<Input, { kind: 'finished' }>

/** Enough to fill batches. Another tenant's firing waits for no more than this many. */
const LIMITS: JobLimits = { total: 400, perTenant: 100 }
const MAX_ERROR_LENGTH = 1000

function finishedOf({
  id,
  reason,
  error,
}: Omit<Finished, 'kind' | 'run'> & { id: string }): Finished {
  const brief = error && { code: error.code, message: error.message.slice(0, MAX_ERROR_LENGTH) }
  return { kind: 'finished', run: id, reason, error: brief }
}

/** Fires the schedules that are due, starts their runs, and records how those end. */
export function handleFirings(ctx: Context, db: Db, config: Config): void {
  const { jobs, persistence, runs, rpc } = ctx
  const advance = advancer(ctx, db, config)

  /** How a run has ended, if it has. Erasing a session ends its run with no event. */
  async function endOf({ run, uid }: Active): Promise<Finished | undefined> {
    if (!uid) return undefined
    const session = (await persistence.load(uid))?.info
    if (!session) return finishedOf({ id: run, reason: 'cancelled' })
    const status = await runs.status(session, run)
    return status.status === 'finished' ? finishedOf(status) : undefined
  }

  async function fire({ tenant, payload: { schedule, at } }: DueJob<TimerPayload>): Promise<void> {
    const update = { tenant, schedule, input: { kind: 'due' as const, at } }
    const active = await advance({ ...update, ifIdle: true })
    // The news of a run's end may still be on its way, and must not cause a skip.
    for (const firing of active) {
      const input = await endOf(firing)
      if (!input) break
      await advance({ tenant, schedule, input })
    }
    if (active.length > 0) await advance(update)
  }

  async function startRun({ uid, payload }: DueJob<StartPayload>): Promise<Input> {
    const { schedule: _, run, ...start } = payload
    try {
      // An agent's schedule must not bring its erased session back.
      if (uid && !(await persistence.load(uid))) throw noSuchSession({ id: start.session })
      const { session } = await runs.start({ ...start, id: run })
      return { kind: 'started', run, uid: session.uid }
    } catch (error) {
      if (!(error instanceof DroverError) || error.code === 'UNAVAILABLE') throw error
      return { kind: 'refused', run, error: { code: error.code, message: error.message } }
    }
  }

  async function start(job: DueJob<StartPayload>): Promise<void> {
    const { tenant, attempt, payload } = job
    // A run's receipt is erased with its session, so a retry first asks if there is anything to do.
    if (attempt > 1 && !(await isStarting(payload))) return
    await advance({ tenant, schedule: payload.schedule, input: await startRun(job) })
  }

  async function isStarting({ schedule, run }: StartPayload): Promise<boolean> {
    const row = await selectSchedules(db).where('uid', '=', schedule).executeTakeFirst()
    return !!row && parse(row).state.active.some((firing) => firing.run === run && !firing.uid)
  }

  ctx.on('store/before-commit', (events) => {
    if (!events.some(({ type }) => type === 'run/finished')) return undefined
    return events.flatMap((event) =>
      event.type === 'run/finished' && scheduleOf(event.data.id)
        ? { kind: JOBS.finished, payload: finishedOf(event.data) }
        : [],
    )
  })

  const finish = ({ tenant, payload: input }: DueJob<Finished>) =>
    advance({ tenant, schedule: scheduleOf(input.run) as string, input })

  const report = ({ id, tenant, attempt, payload }: DueJob<FailingPayload>) =>
    rpc.call(ReportFailing, { id: `job-${id}`, tenant, attempt, ...payload }, { retryForMs: 0 })

  ctx.effect(() => jobs.handle(JOBS.due, fire, LIMITS))
  ctx.effect(() => jobs.handle(JOBS.start, start, LIMITS))
  ctx.effect(() => jobs.handle(JOBS.finished, finish, LIMITS))
  ctx.effect(() => jobs.handle(JOBS.failing, report, LIMITS))
}
