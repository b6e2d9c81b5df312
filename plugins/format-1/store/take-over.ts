import { messageOf } from '@drover/contracts/errors'
import { type Context, openMetrics, runPeriodically } from '@drover/plugin'
import { sql } from '@drover/plugin/store'
import { OldWorkspaces } from './old-workspaces.ts'
import { Readers } from './readers.ts'
import { isUnderWay, openTables, UNDER_WAY } from './tables.ts'

export const inject = ['rpc', 'database', 'persistence', 'workspaceStore']

const SWEEP_MS = 1000
const PAGE = 500

/** Takes over each workspace of format 1 when it is first opened, and the rest in the background. */
export async function apply(ctx: Context): Promise<void> {
  const { rpc, log, host } = ctx
  if (!(await isUnderWay(ctx.database.db))) return
  const { db, wasUsed } = await openTables(ctx.database)
  const readers = new Readers(rpc, wasUsed)
  const workspaces = new OldWorkspaces(ctx, db, readers)
  const pending = db.selectFrom('old_workspaces').where('is_done', '=', false)
  let isFinished = false
  let hasListed = false
  let hasSecret = false

  /** Old logs hold versions of files that were made with the volume's secret. */
  async function takeOverSecret(): Promise<void> {
    const { secret } = (await readers.find()).volume
    if (secret)
      await db
        .insertInto('workspace_settings')
        .values({ name: 'key', value: secret })
        .onConflict((conflict) => conflict.doNothing())
        .execute()
    hasSecret = true
  }

  ctx.on('store/open-workspace', async (workspace) => {
    if (isFinished) return
    // A new workspace must work without the old volume. At worst, a model has to read a file again.
    if (!hasSecret) await takeOverSecret().catch(() => {})
    await workspaces.takeOver(workspace)
  })

  /** A workspace that fails does not hold up the others. */
  async function takeOverSome(): Promise<void> {
    // In random order, so that replicas seldom read the same workspace.
    const query = pending.select(['tenant', 'key']).orderBy(sql`random()`)
    const page = await query.limit(PAGE).execute()
    let failure: string | undefined
    for (const workspace of await workspaces.skipAbsent(page)) {
      if (host.stopping.aborted) break
      await workspaces.takeOver(workspace).catch((error: unknown) => {
        failure ??= `${workspace.key}: ${messageOf(error)}`
      })
    }
    if (failure) throw new Error(failure)
  }

  async function countPending(): Promise<number> {
    const query = pending.select(sql<number>`count(*)::int`.as('count'))
    return (await query.executeTakeFirstOrThrow()).count
  }

  async function sweep(): Promise<void> {
    if (!(await isUnderWay(db))) {
      isFinished = true
      return log.info('all workspaces of format 1 have been taken over. Their folders may go')
    }
    if (!hasSecret) await takeOverSecret()
    if (!(await workspaces.hasSettled())) return
    const { call, methods } = await readers.find()
    if (!hasListed) await workspaces.add(await call(methods.listShared, {}))
    hasListed = true

    const left = await countPending()
    // The rows of shared workspaces stay, or another replica could take one for untouched.
    if (left === 0)
      await sql`
        with finished as (delete from ${UNDER_WAY})
        delete from old_workspaces where session is not null`.execute(db)
    else await takeOverSome()
    if (left === 0 || (await countPending()) < left) sweeps.runNow()
  }

  if (host.isOneOff) return
  const sweeps = runPeriodically(ctx, SWEEP_MS, 'taking over old workspaces', async () => {
    if (!isFinished) await sweep()
  })
  const metrics = await openMetrics(ctx, async () => {
    gauge?.set(isFinished ? 0 : Math.max(1, await countPending().catch(() => 1)))
  })
  const gauge = metrics?.gauge(
    'drover_old_workspaces',
    'Workspaces of format 1 that are still to be taken over. At 0, their volume may go',
    [],
  )
}
