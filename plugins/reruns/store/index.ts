import { DroverError } from '@drover/contracts/errors'
import { parseJson } from '@drover/contracts/json'
import { canSee } from '@drover/contracts/owners'
import {
  CancelRerun,
  GetRerun,
  ListReruns,
  type RerunTurn,
  RunCommand,
  StartRerun,
} from '@drover/contracts/reruns'
import { agentRefOf } from '@drover/contracts/sessions'
import type { Caller } from '@drover/contracts/store'
import { type Context, z } from '@drover/plugin'
import { infoOf, sql } from '@drover/plugin/store'
import { addUsage, NO_USAGE } from '@drover/session/usage'
import { EnterStep, ReplayCall, SteerAfter } from '../methods.ts'
import { runCommand } from './command.ts'
import { listReruns } from './list.ts'
import { PLAY, turnPlayer } from './play.ts'
import { Players } from './players.ts'
import { Recordings } from './recordings.ts'
import { Replay } from './replay.ts'
import { startRerun } from './start.ts'
import { type Db, MIGRATIONS, playerOf, type RerunTables, type Settings } from './tables.ts'

export const inject = [
  'rpc',
  'roster',
  'database',
  'persistence',
  'journal',
  'intake',
  'jobs',
  'workspaceStore',
  'turnCounts',
]

export const Config = z.strictObject({
  total: z.int().positive().default(256).describe('How many turns one replica plays at once'),
  perTenant: z.int().positive().default(32).describe('How many of those may be of one tenant'),
})

/** Stores reruns, plays their turns, and reports on them. */
export async function apply(ctx: Context, limits: z.infer<typeof Config>): Promise<void> {
  const { rpc, jobs, persistence } = ctx
  const db: Db = await ctx.database.migrate<RerunTables>('reruns', MIGRATIONS)
  const recordings = new Recordings(ctx, db)
  const [replay, players] = [new Replay(ctx, recordings), new Players(ctx)]
  const parts = { db, recordings, replay, players }

  /** A rerun exists for as long as its source does, and for those who may see that. */
  async function find(caller: Caller, id: string) {
    const row = await db
      .selectFrom('reruns as r')
      .innerJoin('sessions as s', 's.uid', 'r.session')
      .selectAll('s')
      .select(['settings', 'label', 'cancelled'])
      .where((where) => where.and({ 'r.tenant': caller.tenant, 'r.id': id }))
      .executeTakeFirst()
    if (!row || !canSee(caller, infoOf(row)))
      throw new DroverError('NOT_FOUND', `there is no rerun "${id}"`)
    return row
  }

  const turnsOf = ({ tenant }: Caller, rerun: string) =>
    db.selectFrom('rerun_turns').where((where) => where.and({ tenant, rerun }))

  rpc.serve(StartRerun, (params) => startRerun(ctx, db, params))
  rpc.serve(ListReruns, (params) => listReruns(db, params))

  rpc.serve(GetRerun, async ({ caller, id }) => {
    const rows = await turnsOf(caller, id).select(['turn', 'report']).orderBy('turn').execute()
    const { id: session, settings, label, cancelled } = await find(caller, id)
    const turns = rows.map(({ turn, report }): RerunTurn => (report ? parseJson(report) : { turn }))
    return {
      id,
      session,
      agent: agentRefOf(parseJson<Settings>(settings).choice),
      label: label ?? undefined,
      status: rows.every(({ report }) => report) ? ('finished' as const) : ('running' as const),
      cancelled: cancelled || undefined,
      usage: turns.reduce((sum, turn) => addUsage(sum, turn.new?.usage ?? NO_USAGE), NO_USAGE),
      turns,
    }
  })

  rpc.serve(CancelRerun, async ({ caller, id }) => {
    const { tenant } = caller
    await find(caller, id)
    const open = turnsOf(caller, id).select('turn').where('report', 'is', null)
    // A job reads this flag after it has started its turn, so one of the two cancels the turn.
    await db
      .updateTable('reruns')
      .set({ cancelled: true })
      .where((where) => where.and({ tenant, id }).and(where.exists(open)))
      .execute()
    await db
      .updateTable('rerun_turns')
      .set({ report: sql`json_build_object('turn', turn)` })
      .where((where) => where.and({ tenant, rerun: id, started: false }))
      .execute()
    for (const { turn } of await open.execute()) {
      const player = await persistence.find({ tenant, id: playerOf({ id, turn }) })
      if (player) await players.cancel(player.info)
    }
  })

  rpc.serve(RunCommand, async (params, { signal }) => {
    const { caller, id, turn } = params
    await find(caller, id)
    const query = turnsOf(caller, id).select(['started', 'report']).where('turn', '=', turn)
    const row = await query.executeTakeFirst()
    if (!row) throw new DroverError('NOT_FOUND', `the rerun "${id}" has no turn ${turn}`)
    if (!row.started || !row.report)
      throw new DroverError('CONFLICT', `turn ${turn} has not been played`)
    return runCommand(ctx, parts, params, signal)
  })

  rpc.serve(EnterStep, ({ session, step }) => replay.enterStep(session, step))
  rpc.serve(SteerAfter, ({ session, step }) => replay.steerAfter(session, step))
  rpc.serve(ReplayCall, (call) => replay.answer(call))
  ctx.effect(() => jobs.handle(PLAY, turnPlayer(ctx, parts), limits))
}
