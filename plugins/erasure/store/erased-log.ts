/**
 * Reads the events of erased sessions before they are deleted. It queries the table `events`
 * directly, because `ctx.persistence` no longer returns them.
 */
import type { EventType, SessionEvent, SessionRef } from '@drover/plugin'
import {
  type Database,
  type ErasedSession,
  type SessionRecord,
  sql,
  stateOf,
} from '@drover/plugin/store'
import { openRunsIn, RUN_EVENTS } from '@drover/session/open-runs'
import type { Pace } from './pacer.ts'

type Db = Database['db']

/** Events for one query. It is small because each event may be as large as a request. */
const PAGE = 32
/** Events for one query of the survey, which does not read their data. */
const SURVEY_PAGE = 5000

/** Returns the function that reads one erased session's events. */
export function eventsOf(db: Db, pace: Pace, { id, uid }: SessionRef): ErasedSession['events'] {
  return async function* <Type extends EventType>(types: readonly Type[], after = 0) {
    const events = db
      .selectFrom('events')
      .select(['seq', 'type', 'time', 'data'])
      .where('session', '=', uid)
      .where('type', 'in', types)
    const pageAfter = (seq: number) =>
      pace(() => events.where('seq', '>', seq).orderBy('seq').limit(PAGE).execute())
    for (let last: number | undefined = after; last !== undefined; ) {
      const rows = await pageAfter(last)
      for (const { seq, type, time, data } of rows) {
        const event = { session: id, seq, type, time: time.toISOString(), data: JSON.parse(data) }
        yield event as SessionEvent<Type>
      }
      last = rows[PAGE - 1]?.seq
    }
  }
}

/** The unfinished runs of a session that has callers on NATS. */
export async function openRuns(
  { ledger }: SessionRecord,
  events: ErasedSession['events'],
): Promise<Set<string>> {
  const open = new Set<string>()
  if (ledger.replies && stateOf(ledger) !== 'idle')
    for await (const event of events(RUN_EVENTS)) openRunsIn([event], open)
  return open
}

/** What one page of the survey found in one session. */
interface Findings {
  uid: string
  types: string[]
  /** The ids of finished runs, oldest first. */
  runs: string[]
  count: number
  last: number
}

/** Lists the sessions' event types and runs, a page at a time. A long session takes several. */
export async function* survey(
  db: Db,
  pace: Pace,
  uids: readonly string[],
): AsyncGenerator<Findings[]> {
  const pageOf = (rest: readonly string[], after: number) => sql<Findings>`
    select uid, array_agg(distinct type) as types, count(*)::int, max(seq) as last,
      coalesce(array_agg(substring(key from '^finished:(.*)') order by seq)
        filter (where key like 'finished:%'), '{}') as runs
    from (
      select * from unnest(${rest}::uuid[]) with ordinality as erased(uid, place), lateral (
        select seq, type, key from events
        where session = uid and seq > case when place = 1 then ${after} else 0 end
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
