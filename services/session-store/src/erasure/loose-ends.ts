import type { EventType, SessionEvent } from '@drover/contracts/events'
import type { Job, SessionRecord } from '@drover/plugin/persistence'
import { addUsage, NO_USAGE } from '@drover/session/usage'
import type { Kysely } from 'kysely'
import { FINISHED, openRunsIn, RUN_EVENTS } from '../ingress/replies.ts'
import { stateOf } from '../log/ledger.ts'
import type { Tables } from '../postgres/tables.ts'
import { usageJob } from '../usage.ts'

/** Few, since each may be as large as a request. */
const PAGE = 32

/** Reads within the transaction that deletes the session, so that nothing can be added meanwhile. */
async function* pagesOf<Type extends EventType>(
  tx: Kysely<Tables>,
  uid: string,
  types: readonly Type[],
  after = 0,
): AsyncGenerator<SessionEvent<Type>[]> {
  const events = tx.selectFrom('events').select(['seq', 'type', 'data']).where('session', '=', uid).where('type', 'in', types)
  for (let last: number | undefined = after; last !== undefined; ) {
    const rows: { seq: number; type: string; data: string }[] = await events
      .where('seq', '>', last)
      .orderBy('seq')
      .limit(PAGE)
      .execute()
    yield rows.map(({ type, data }) => ({ type, data: JSON.parse(data) }) as SessionEvent<Type>)
    last = rows[PAGE - 1]?.seq
  }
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
  const open = new Set<string>()
  if (stateOf(ledger) !== 'idle') for await (const page of pagesOf(tx, info.uid, RUN_EVENTS)) openRunsIn(page, open)
  return [...owed.map(({ payload }): string => JSON.parse(payload)), ...open]
}

/** A turn's usage is counted when it ends, which this one never will. */
export async function openUsage(tx: Kysely<Tables>, { info, ledger }: SessionRecord): Promise<Job[]> {
  if (!ledger.turn) return []
  let usage = NO_USAGE
  for await (const page of pagesOf(
    tx,
    info.uid,
    ['assistant/message', 'assistant/attempt', 'compaction/summarised'],
    ledger.turn,
  ))
    for (const { data } of page) usage = addUsage(usage, data.usage ?? NO_USAGE)
  return [usageJob(info.agent, new Date().toISOString(), { ...usage, turns: 1 })]
}
