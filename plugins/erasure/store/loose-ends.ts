/** What an erased session's events are still needed for. They are read from their table, since the session has no log now. */
import type { EventType, SessionEvent } from '@drover/contracts/events'
import type { Job, SessionRecord } from '@drover/plugin/persistence'
import { addUsage, NO_USAGE } from '@drover/session/usage'
import { stateOf } from '@drover/session-store/log/ledger'
import type { Tables } from '@drover/session-store/postgres/tables'
import { type Kysely, sql } from 'kysely'
import { openRunsIn, RUN_EVENTS } from '../../nats-api/store/replies.ts'
import { usageJob } from '../../usage/store.ts'
import type { Pace } from './pacer.ts'

type Db = Kysely<Tables>

/** Few, since each may be as large as a request. */
const PAGE = 32
/** Many, since their data is not read. */
const SURVEY_PAGE = 5000

async function* pagesOf<Type extends EventType>(
  db: Db,
  pace: Pace,
  uid: string,
  types: readonly Type[],
  after = 0,
): AsyncGenerator<SessionEvent<Type>[]> {
  const events = db
    .selectFrom('events')
    .select(['seq', 'type', 'data'])
    .where('session', '=', uid)
    .where('type', 'in', types)
  const pageAfter = (seq: number) =>
    pace(() => events.where('seq', '>', seq).orderBy('seq').limit(PAGE).execute())
  for (let last: number | undefined = after; last !== undefined; ) {
    const rows = await pageAfter(last)
    yield rows.map(({ type, data }) => ({ type, data: JSON.parse(data) }) as SessionEvent<Type>)
    last = rows[PAGE - 1]?.seq
  }
}

/** The unfinished runs of a session that has callers on the bus. */
export async function openRuns(
  db: Db,
  pace: Pace,
  { info, ledger }: SessionRecord,
): Promise<Set<string>> {
  const open = new Set<string>()
  if (ledger.replies && stateOf(ledger) !== 'idle')
    for await (const page of pagesOf(db, pace, info.uid, RUN_EVENTS)) openRunsIn(page, open)
  return open
}

/** A turn's usage is counted when it ends, which this one never will. */
export async function openUsage(
  db: Db,
  pace: Pace,
  { info, ledger }: SessionRecord,
): Promise<Job[]> {
  if (!ledger.turn) return []
  const types = ['assistant/message', 'assistant/attempt', 'compaction/summarised'] as const
  let usage = NO_USAGE
  for await (const page of pagesOf(db, pace, info.uid, types, ledger.turn))
    for (const { data } of page) usage = addUsage(usage, data.usage ?? NO_USAGE)
  return [usageJob(info.agent, new Date().toISOString(), { ...usage, turns: 1 }, info.owner)]
}

interface Findings {
  uid: string
  types: string[]
  /** The ids of finished runs, oldest first. */
  runs: string[]
  count: number
  last: number
}

/** Goes through the sessions' own events a page at a time. A long session is on several pages. */
export async function* survey(
  db: Db,
  pace: Pace,
  uids: readonly string[],
): AsyncGenerator<Findings[]> {
  const pageOf = (rest: readonly string[], after: number) => sql<Findings>`
    select uid, array_agg(distinct type) as types, count(*)::int, max(seq) as last,
      coalesce(array_agg(substring(key from '^finished:(.*)') order by seq) filter (where key like 'finished:%'), '{}') as runs
    from (
      select * from unnest(${rest}::uuid[]) with ordinality as erased(uid, place), lateral (
        select seq, type, key from events where session = uid and seq > case when place = 1 then ${after} else 0 end
        order by seq limit ${SURVEY_PAGE}) own
      limit ${SURVEY_PAGE}) page
    group by place, uid order by place`
  for (let [rest, after] = [uids, 0]; ; ) {
    const { rows } = await pace(() => pageOf(rest, after).execute(db))
    yield rows
    const end = rows.at(-1)
    if (!end || rows.reduce((sum, { count }) => sum + count, 0) < SURVEY_PAGE) return
    rest = rest.slice(rest.indexOf(end.uid))
    after = end.last
  }
}
