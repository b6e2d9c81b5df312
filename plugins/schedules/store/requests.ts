import { DEFAULT_AGENT } from '@drover/contracts/ids'
import { canSee, restrictionOf } from '@drover/contracts/owners'
import type { ScheduledRun, Timing } from '@drover/contracts/schedules'
import type { Caller } from '@drover/contracts/store'
import { type Context, checkSchema, DroverError, refuseForeignId } from '@drover/plugin'
import { paginate, sql } from '@drover/plugin/store'
import {
  DeleteSchedule,
  GetSchedule,
  ListFirings,
  ListSchedules,
  PauseSchedule,
  PreviewTiming,
  PutSchedule,
} from '../methods.ts'
import { firstTime, problemOf } from '../timing.ts'
import type { Config } from './config.ts'
import { type Db, parse, type Stored, selectSchedules } from './tables.ts'
import { firingOf, timesFrom, viewOf } from './views.ts'
import { lock, type ScheduleWriter } from './writer.ts'

/** A page of schedules ends early once their definitions pass this size. */
const PAGE_BYTES = 2 * 1024 * 1024

const isVisible = (caller: Caller, { owner }: Stored): boolean =>
  canSee(caller, { owner: owner ?? undefined })

function visible(caller: Caller, id: string, schedule: Stored | undefined): Stored {
  if (schedule && isVisible(caller, schedule)) return schedule
  throw new DroverError('NOT_FOUND', `there is no schedule "${id}"`)
}

function refuseIfDeclared({ source, id }: Stored): void {
  if (source === 'patch')
    throw new DroverError('CONFLICT', `the schedule "${id}" is a row in a patch: change it there`)
}

/** Throws INVALID_REQUEST if the timing is wrong, or is new and has no time left. */
export function checkTiming(timing: Timing, old?: Stored): void {
  const problem = problemOf(timing)
  if (problem) throw new DroverError('INVALID_REQUEST', problem)
  if (timing.at !== old?.definition.timing.at && firstTime(timing, Date.now()) === null)
    throw new DroverError('INVALID_REQUEST', `${timing.at} is in the past, so it never fires`)
}

/** Throws QUOTA_EXCEEDED if the end user may not have one more schedule. */
export async function checkRoom(tx: Db, { tenant, owner }: Caller, limit: number): Promise<void> {
  if (owner === undefined) return
  await lock(tx, `${tenant} ${owner}`)
  const owned = await tx
    .selectFrom('schedules')
    .select('uid')
    .where((schedule) => schedule.and({ tenant, owner }))
    .limit(limit)
    .execute()
  if (owned.length === limit)
    throw new DroverError('QUOTA_EXCEEDED', `an end user may have ${limit} schedules: delete one`)
}

/** Serves the API's requests, each within what its caller may see. */
export function serveRequests(ctx: Context, db: Db, writer: ScheduleWriter, config: Config): void {
  const { rpc, persistence, roster } = ctx

  /** Refuses now what every firing would be refused for. */
  async function checkRun(caller: Caller, run: ScheduledRun): Promise<void> {
    const { tenant } = caller
    const { session: id, agent, outputSchema } = run
    const session = id && (await persistence.find({ tenant, id }))?.info
    if (session && !canSee(caller, session))
      throw new DroverError('SESSION_EXISTS', `there is already a session "${id}"`)
    if (id && !session) refuseForeignId(caller, id)
    if (session) await roster.require(session, caller)
    if (agent || !session)
      await roster.require(await roster.choose(agent ?? DEFAULT_AGENT, tenant), caller)
    if (outputSchema) await checkSchema(outputSchema, tenant)
  }

  async function find(caller: Caller, id: string): Promise<Stored> {
    const row = await selectSchedules(db)
      .where((schedule) => schedule.and({ tenant: caller.tenant, id }))
      .executeTakeFirst()
    return visible(caller, id, row && parse(row))
  }

  rpc.serve(PutSchedule, async ({ caller: { traceparent: _, ...caller }, id, request }) => {
    const { run, overlap, paused, ...timing } = request
    await checkRun(caller, run)
    const written = await writer.write({ tenant: caller.tenant, id }, async (old, tx) => {
      if (old && old.paused_by !== 'owner-erased' && !isVisible(caller, old))
        throw new DroverError('CONFLICT', `the id "${id}" is taken by another owner's schedule`)
      if (old) refuseIfDeclared(old)
      checkTiming(timing, old)
      if (old?.owner !== caller.owner) await checkRoom(tx, caller, config.perUser)
      const definition = { timing, overlap, start: { caller, request: run } }
      return { source: 'api', session: null, paused_by: paused ? 'caller' : null, definition }
    })
    return viewOf(written)
  })

  rpc.serve(PreviewTiming, async ({ timing }) => {
    checkTiming(timing)
    return { next: timesFrom(timing, firstTime(timing, Date.now())) }
  })

  rpc.serve(GetSchedule, async ({ caller, id }) => viewOf(await find(caller, id)))

  rpc.serve(PauseSchedule, async ({ caller, id, paused }) => {
    const written = await writer.write({ tenant: caller.tenant, id }, (found) => {
      const old = visible(caller, id, found)
      refuseIfDeclared(old)
      if (old.paused_by === null || old.paused_by === 'caller')
        return { ...old, paused_by: paused ? 'caller' : null }
      if (paused) return old
      throw new DroverError(
        'CONFLICT',
        `the maker of the schedule "${id}" is gone (${old.paused_by}): replace it, so that it acts for you`,
      )
    })
    return viewOf(written)
  })

  rpc.serve(DeleteSchedule, ({ caller, id }) =>
    writer.delete({ tenant: caller.tenant, id }, (old) => {
      if (!isVisible(caller, old)) return false
      refuseIfDeclared(old)
      return true
    }),
  )

  rpc.serve(ListSchedules, async ({ caller, query: { owner, after = '', limit } }) => {
    let page = selectSchedules(db).where('tenant', '=', caller.tenant).where('id', '>', after)
    for (const only of [owner, restrictionOf(caller)])
      if (only !== undefined) page = page.where('owner', '=', only)
    const sized = page
      .select(sql<number>`sum(octet_length(definition)) over (order by id)`.as('bytes'))
      .select(sql<boolean>`lead(true, 1, false) over (order by id)`.as('has_more'))
      .orderBy('id')
      .limit(limit)
    const rows = await db
      .selectFrom(sized.as('page'))
      .selectAll()
      .where('bytes', '<=', PAGE_BYTES)
      .orderBy('id')
      .execute()
    const last = rows.at(-1)
    return { items: rows.map(parse).map(viewOf), next: last?.has_more ? last.id : null }
  })

  rpc.serve(ListFirings, async ({ caller, id, query: { after, limit } }) => {
    const { uid } = await find(caller, id)
    const rows = await db
      .selectFrom('schedule_firings')
      .select(['number', 'entry'])
      .where('schedule', '=', uid)
      .where('number', '<', Number(after ?? Number.MAX_SAFE_INTEGER))
      .orderBy('number', 'desc')
      .limit(limit + 1)
      .execute()
    return paginate(rows, limit, {
      itemOf: ({ entry }) => firingOf(JSON.parse(entry)),
      cursorOf: ({ number }) => `${number}`,
    })
  })
}
