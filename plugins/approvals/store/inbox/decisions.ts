import { parseCallKey } from '@drover/contracts/approvals'
import {
  DECISION_DAYS,
  type Decision,
  type DecisionQuery,
  outcomeOfDecision,
} from '@drover/contracts/inbox'
import { LIMITS } from '@drover/contracts/limits'
import type { Page } from '@drover/contracts/sessions'
import type { z } from '@drover/plugin'
import { type Database, sql } from '@drover/plugin/store'
import { parkedCallOf } from '../parked-call.ts'
import { type Readable, readableBy } from '../positions.ts'
import { entryOf } from './entry.ts'

interface Row {
  uid: string
  id: string
  title: string
  agent: string
  seq: number
  time: Date
  decided: string
  askedAt: Date
  asked: string
  /** How many decisions were found. It is one more than the limit if there is another page. */
  found: number
}

/**
 * Reads a page of decisions from the logs. Only an event that the store wrote for a request has a
 * key, so a decision that came with an import is not listed.
 */
export async function listDecisions(
  { db }: Database,
  readable: Readable,
  { after, limit }: z.infer<typeof DecisionQuery>,
): Promise<Page<Decision, string>> {
  const cursor = after ? parseCallKey(after) : undefined
  const { rows } = await sql<Row>`
    with recent as (
      select uid, id, title, agent, seq, time, key, data as decided
      from (
        select session, seq, time, key, data from events
        where type = 'approval/decided' and key is not null and tenant = ${readable.tenant}
          and time > now() - make_interval(days => ${DECISION_DAYS})
          ${
            cursor
              ? sql`and (time, session, seq) < (
                  select time, session, seq from events
                  where session = ${cursor.uid} and seq = ${cursor.callId}::bigint)`
              : sql``
          }
      ) decision join sessions on uid = session
      where ${readableBy(readable)}
      order by time desc, session desc, seq desc limit ${limit + 1}),
    sized as (
      select recent.*, asked.time as "askedAt", asked.data as asked, count(*) over ()::int as found,
        sum(size) over (order by recent.time desc, uid desc, seq desc) - size as before
      from recent, lateral (
        select time, data, octet_length(data) + octet_length(decided) as size from events
        where session = uid and seq < recent.seq and type = 'approval/asked'
          and strpos(data, '"callId":"' || split_part(recent.key, ':', 2) || '"') > 0
        order by seq desc limit 1) asked)
    select * from sized where before < ${LIMITS.pageBytes}
    order by time desc, uid desc, seq desc limit ${limit}`.execute(db)
  const items = rows.map((row) => {
    const asked = { time: row.askedAt.toISOString(), data: JSON.parse(row.asked) }
    const decided = { time: row.time.toISOString(), data: JSON.parse(row.decided) }
    const call = parkedCallOf(row, { type: 'approval/asked', ...asked })
    return { ...entryOf(call, row), outcome: outcomeOfDecision(decided) }
  })
  const last = rows.at(-1)
  return { items, next: last && last.found > rows.length ? `${last.uid}-${last.seq}` : null }
}
