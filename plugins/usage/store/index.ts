import { canSee, restrictionOf } from '@drover/contracts/owners'
import { GetUsage } from '@drover/contracts/usage'
import { type Context, runPeriodically } from '@drover/plugin'
import type { Job } from '@drover/plugin/store'
import { countOpenTurn, USAGE_JOB, usageJobsOf } from './metering.ts'
import { EMPTY_REPORT, report } from './report.ts'
import { MIGRATIONS } from './tables.ts'
import { ADD_UP_JOBS, anonymise } from './totals.ts'

export const inject = ['rpc', 'database', 'journal']

/** Adds up what each tenant spends, by day, end user, agent, version and model. */
export async function apply(ctx: Context): Promise<void> {
  const { db } = ctx.database
  await ctx.database.migrate('usage', MIGRATIONS)
  /** Whether there may be usage jobs to add up. At first, a dead replica may have left some. */
  let hasJobs = true
  const addUp = () => ADD_UP_JOBS.execute(db)

  ctx.on('store/before-commit', (events, session, operation) => {
    if (operation.kind !== 'decision') return undefined
    let jobs: Job[] | undefined
    for (const event of events) {
      const added = usageJobsOf(event, session)
      if (added) jobs = [...(jobs ?? []), ...added]
    }
    return jobs
  })
  ctx.on('store/committed', ({ jobs }) => {
    hasJobs ||= jobs.some(({ kind }) => kind === USAGE_JOB)
  })
  ctx.on('store/before-purge', countOpenTurn)
  ctx.on('store/erased', () => {
    hasJobs = true
  })
  runPeriodically(ctx, 1000, 'the adding up of usage', async () => {
    if (!hasJobs) return
    hasJobs = false
    await addUp().catch((error: unknown) => {
      hasJobs = true
      throw error
    })
  })

  ctx.on('store/erase-owner', async ({ tenant, owner }) => {
    await addUp()
    await anonymise(tenant, owner).execute(db)
  })

  ctx.rpc.serve(GetUsage, async ({ tenant, caller, query }) => {
    const { owner = restrictionOf(caller) } = query
    if (!canSee(caller, { owner })) return EMPTY_REPORT
    await addUp()
    return report(db, { tenant, ...query, owner })
  })
}
