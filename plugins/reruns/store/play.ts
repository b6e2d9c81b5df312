import { textOf } from '@drover/contracts/content'
import { DroverError, ERROR_STATUS } from '@drover/contracts/errors'
import { stringifyJson } from '@drover/contracts/json'
import type { RerunTurn } from '@drover/contracts/reruns'
import type { Context } from '@drover/plugin'
import { type DueJob, workspaceAt } from '@drover/plugin/store'
import type { Players } from './players.ts'
import { type Recording, type Recordings, readTurn } from './recordings.ts'
import type { Replay } from './replay.ts'
import { type Db, playerOf, type TurnRef, turnKey } from './tables.ts'
import { Turn, verdictOf } from './turn.ts'

/** Job that plays one turn. It lasts as long as the turn, so its slots limit how many run. */
export const PLAY = 'reruns/play'

/** The parts of the feature that run in the store. */
export interface Parts {
  db: Db
  recordings: Recordings
  replay: Replay
  players: Players
}

/** Whether a retry would fail again, as it would once the agent has been deleted. */
function isLasting(error: unknown): error is DroverError {
  return error instanceof DroverError && ERROR_STATUS[error.code] < 429
}

function promptOf({ inputs }: Recording): string {
  return [...inputs.values()]
    .flat()
    .flatMap((event) => (event.type === 'inbox/added' ? textOf(event.data.content) : []))
    .join('\n\n')
}

function columnsOf(turn: RerunTurn) {
  const { verdict, old, new: played } = turn
  const listed = verdict && { verdict, old_cost: old?.usage.cost, new_cost: played?.usage.cost }
  return { report: stringifyJson(turn), ...listed }
}

/** Returns the handler of `PLAY`. After a crash, it goes on with the session that it had made. */
export function turnPlayer(ctx: Context, { db, recordings, replay, players }: Parts) {
  const { persistence } = ctx

  const updateOpen = (ref: TurnRef) =>
    db
      .updateTable('rerun_turns')
      .where((where) => where.and(turnKey(ref)))
      .where('report', 'is', null)

  async function isCancelled({ tenant, id }: TurnRef): Promise<boolean> {
    const query = db.selectFrom('reruns').where((where) => where.and({ tenant, id }))
    return (await query.select('cancelled').executeTakeFirst())?.cancelled ?? true
  }

  async function play(ref: TurnRef, recording: Recording): Promise<Omit<RerunTurn, 'turn'>> {
    const { source, settings, turn: recorded, files, inputs } = recording
    const { start } = recorded
    const shared = source.workspace.kind === 'named' || undefined
    const interrupted = recorded.report.reason === 'cancelled' || inputs.size > 1 || undefined
    const session = await players.create({
      id: playerOf(ref),
      source,
      at: start.seq - 1,
      choice: settings.choice,
      rerun: {
        id: ref.id,
        session: source.id,
        uid: source.uid,
        turn: ref.turn,
        shared,
        interrupted,
      },
      files: async (tx) => files && workspaceAt(tx, source, start),
    })
    // A turn that was cancelled before it took a message has nothing to play.
    if (!inputs.has(1)) return { verdict: 'same', session: session.id, new: new Turn().report }
    await players.whenSpare(ref.tenant, () => replay.deliver(session, 1))
    if (await isCancelled(ref)) await players.cancel(session)
    await players.untilIdle(session)

    const played = await readTurn(persistence, session, { after: start.seq })
    const { report, divergence } = played
    const isCutShort = report.reason === 'cancelled' && !divergence && (await isCancelled(ref))
    const verdict = isCutShort ? undefined : verdictOf(recorded, played)
    return { verdict, session: session.id, new: report, diverged: divergence }
  }

  async function reportOn(ref: TurnRef): Promise<RerunTurn> {
    const recording = await recordings.get(ref)
    const outcome = await play(ref, recording).catch((error: unknown) => {
      if (!isLasting(error)) throw error
      const { code, message } = error
      const failed = { ...new Turn().report, reason: 'error' as const, error: { code, message } }
      return { verdict: 'changed' as const, new: failed }
    })
    const { start, report: old } = recording.turn
    return { turn: ref.turn, seq: start.seq, prompt: promptOf(recording), old, ...outcome }
  }

  return async ({ payload: ref }: DueJob<TurnRef>): Promise<void> => {
    const { numUpdatedRows } = await updateOpen(ref).set({ started: true }).executeTakeFirst()
    if (!numUpdatedRows) return
    try {
      const report = await reportOn(ref)
      await updateOpen(ref).set(columnsOf(report)).execute()
    } catch (error) {
      // The recorded session has been erased, and the rerun with it.
      if (!isLasting(error)) throw error
    } finally {
      recordings.forget(ref)
    }
  }
}
