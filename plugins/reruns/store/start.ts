import { actorOf } from '@drover/contracts/actor'
import { DroverError } from '@drover/contracts/errors'
import { parseJson, stringifyJson } from '@drover/contracts/json'
import { canSee } from '@drover/contracts/owners'
import type { StartRerun } from '@drover/contracts/reruns'
import type { SessionInfo } from '@drover/contracts/sessions'
import { type Context, derivedId, type z } from '@drover/plugin'
import { noSuchSession, readEvents, sql } from '@drover/plugin/store'
import { v7 as timeOrderedId } from 'uuid'
import { PLAY } from './play.ts'
import type { Db, Settings } from './tables.ts'

const TURNS_PER_INSERT = 1000

interface FinishedTurn {
  turn: number
  first: number
  last: number
  imported: boolean
}

/**
 * Whether the events before a `session/forked` came from a file. An import stores them in the same
 * session as that event, while a fork only refers to those of its source.
 */
async function endsImport(db: Db, { uid }: SessionInfo, seq: number): Promise<boolean> {
  const { rows } = await sql`
    select from log_ranges where session = ${uid} and until = ${seq - 1}`.execute(db)
  return rows.length === 0
}

async function finishedTurns(ctx: Context, db: Db, source: SessionInfo): Promise<FinishedTurn[]> {
  const turns = new Map<number, FinishedTurn>()
  const types = ['turn/start', 'turn/end', 'session/forked'] as const
  let first = 0
  for await (const { type, seq, data } of readEvents(ctx.persistence, source, { types })) {
    if (type === 'turn/start') first = seq
    else if (type === 'turn/end') {
      if (first) turns.set(data.turn, { turn: data.turn, first, last: seq, imported: false })
      first = 0
    } else if (await endsImport(db, source, seq))
      for (const turn of turns.values()) turn.imported = true
  }
  return [...turns.values()]
}

function refuseUnplayable({ id, parent, rerun }: SessionInfo): void {
  // A subagent's rights are limited by its parent. A rerun of it would lose those limits.
  const [role, root] = parent ? ['a subagent', parent] : ['part of a rerun', rerun]
  if (root)
    throw new DroverError('INVALID_REQUEST', `"${id}" is ${role}. Rerun "${root.session}" instead`)
}

/** Stores a rerun together with a job for each of its turns. */
export async function startRerun(
  ctx: Context,
  db: Db,
  { caller, id: name, key, request }: z.infer<typeof StartRerun.params>,
): Promise<{ id: string }> {
  const { persistence, roster, jobs } = ctx
  const { tenant } = caller
  const source = (await persistence.find({ tenant, id: name }))?.info
  if (!source || !canSee(caller, source)) throw noSuchSession({ id: name })
  refuseUnplayable(source)
  const { agent, stored, uid: session } = source
  const choice = request.agent ? await roster.choose(request.agent, tenant) : { agent, stored }
  await roster.require(choice, caller)
  const id = derivedId(`rerun ${session} ${key}`)
  const settings: Settings = { asked: request.agent, choice, actor: actorOf(caller) }
  const { label = null } = request
  const turns = await finishedTurns(ctx, db, source)

  await db.transaction().execute(async (tx) => {
    // This lock orders the rerun before an erasure, whose clean-up must see its rows.
    const locked = tx.selectFrom('sessions').select('uid').where('uid', '=', session).forKeyShare()
    if (!(await locked.executeTakeFirst())) throw noSuchSession(source)
    const { numInsertedOrUpdatedRows: isNew } = await tx
      .insertInto('reruns')
      .values({
        tenant,
        id,
        session,
        position: timeOrderedId(),
        label,
        settings: stringifyJson(settings),
      })
      .onConflict((conflict) => conflict.doNothing())
      .executeTakeFirst()
    if (!isNew) {
      const query = tx.selectFrom('reruns').where((where) => where.and({ tenant, id }))
      const first = await query.select(['settings', 'label']).executeTakeFirstOrThrow()
      if (parseJson<Settings>(first.settings).asked === request.agent && first.label === label)
        return
      throw new DroverError(
        'IDEMPOTENCY_CONFLICT',
        'this Idempotency-Key was already used for a different request',
      )
    }
    for (let at = 0; at < turns.length; at += TURNS_PER_INSERT) {
      const some = turns.slice(at, at + TURNS_PER_INSERT)
      const rows = some.map((turn) => ({ ...turn, tenant, rerun: id, session }))
      await tx.insertInto('rerun_turns').values(rows).execute()
      const job = { kind: PLAY, tenant, uid: session }
      await jobs.add(
        some.map(({ turn }) => ({ ...job, payload: { tenant, id, turn } })),
        tx,
      )
    }
  })
  jobs.runNow()
  return { id }
}
