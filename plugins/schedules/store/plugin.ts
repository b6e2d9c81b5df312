import { type Context, DroverError, openMetrics } from '@drover/plugin'
import { sql } from '@drover/plugin/store'
import type { Config } from './config.ts'
import { keepDeclared } from './declared.ts'
import { handleFirings } from './firing.ts'
import { serveTools } from './own.ts'
import { serveRequests } from './requests.ts'
import { type Db, migrate, PAUSED_BY, selectSchedules } from './tables.ts'
import { ScheduleWriter } from './writer.ts'

export { Config } from './config.ts'

export const inject = ['database', 'jobs', 'persistence', 'runs', 'roster', 'rpc']

/** Pauses an end user's schedules for good, and removes from them all that was the user's. */
async function eraseOwner(
  db: Db,
  writer: ScheduleWriter,
  tenant: string,
  owner: string,
): Promise<void> {
  const owned = selectSchedules(db).where((schedule) => schedule.and({ tenant, owner }))
  for (const { id, uid, source } of await owned.execute()) {
    const name = { tenant, id }
    if (source === 'agent') {
      await writer.delete(name, () => true)
      continue
    }
    const paused = await writer.write(name, (old = fail(id)) => ({ ...old, paused_by: 'caller' }))
    // Such a run would create a session after the user's last one has been erased.
    if (paused.state.active.some(({ uid }) => !uid)) fail(id)
    await writer.write(name, async (old = fail(id), tx) => {
      await tx.deleteFrom('schedule_firings').where('schedule', '=', uid).execute()
      const definition = { ...old.definition, start: undefined }
      return { ...old, paused_by: 'owner-erased', definition }
    })
  }
}

function fail(id: string): never {
  throw new DroverError('UNAVAILABLE', `the schedule "${id}" is changing or starting a run`)
}

/** Stores schedules, and starts their runs. */
export async function apply(ctx: Context, config: Config): Promise<void> {
  const db = await migrate(ctx.database)
  const writer = new ScheduleWriter(ctx, db)
  handleFirings(ctx, db, config)
  serveRequests(ctx, db, writer, config)
  serveTools(ctx, db, writer, config)
  ctx.provide('declaredSchedules', keepDeclared(ctx, db, writer))
  ctx.on('store/erase-owner', ({ tenant, owner }) => eraseOwner(db, writer, tenant, owner))

  const metrics = await openMetrics(ctx, async () => {
    const counted = await db
      .selectFrom('schedules')
      .select(sql<number>`count(*)::int`.as('count'))
      .where(sql<boolean>`is_failing and ${PAUSED_BY} is null`)
      .executeTakeFirst()
      // The other metrics matter most while PostgreSQL is away.
      .catch(() => undefined)
    if (counted) failing?.set(counted.count)
  })
  const failing = metrics?.gauge(
    'drover_failing_schedules',
    'Schedules that are not paused, and whose last firings have all failed',
    [],
  )
}
