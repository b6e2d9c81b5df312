import type { EventType, SessionEvent } from '@drover/contracts/events'
import type { Job, SessionRecord } from '@drover/plugin/persistence'
import { addUsage, NO_USAGE } from '@drover/session/usage'
import type { Kysely } from 'kysely'
import { FINISHED, openRunsIn, RUN_EVENTS } from '../ingress/replies.ts'
import { stateOf } from '../log/ledger.ts'
import type { Tables } from '../postgres/tables.ts'
import { usageJob } from '../usage.ts'

/** Reads within the transaction that deletes the session, so that nothing can be added meanwhile. */
async function eventsOf<Type extends EventType>(
  tx: Kysely<Tables>,
  uid: string,
  types: readonly Type[],
  after = 0,
): Promise<SessionEvent<Type>[]> {
  const events = tx.selectFrom('events').select(['type', 'data']).where('session', '=', uid)
  const rows = await events.where('seq', '>', after).where('type', 'in', types).orderBy('seq').execute()
  return rows.map(({ type, data }) => ({ type, data: JSON.parse(data) }) as SessionEvent<Type>)
}

/** The runs that are open, and those whose outcome is still owed to the bus. */
export async function unansweredRuns(tx: Kysely<Tables>, { info, ledger }: SessionRecord): Promise<string[]> {
  if (!ledger.replies) return []
  const owed = await tx
    .selectFrom('jobs')
    .select('payload')
    .where('session', '=', info.uid)
    .where('kind', '=', FINISHED)
    .execute()
  const open = stateOf(ledger) === 'idle' ? [] : openRunsIn(await eventsOf(tx, info.uid, RUN_EVENTS))
  return [...owed.map(({ payload }): string => JSON.parse(payload)), ...open]
}

/** A turn's usage is counted when it ends, which this one never will. */
export async function openUsage(tx: Kysely<Tables>, { info, ledger }: SessionRecord): Promise<Job[]> {
  if (!ledger.turn) return []
  const events = await eventsOf(tx, info.uid, ['assistant/message', 'assistant/attempt', 'compaction/summarised'], ledger.turn)
  const usage = events.reduce((sum, { data }) => addUsage(sum, data.usage ?? NO_USAGE), NO_USAGE)
  return [usageJob(info.agent, new Date().toISOString(), { ...usage, turns: 1 })]
}
