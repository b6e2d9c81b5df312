import {
  type Page,
  type SessionQuery,
  type SessionSummary,
  timeRangeOf,
} from '@drover/contracts/sessions'
import { type Kysely, type RawBuilder, type SelectQueryBuilder, sql } from 'kysely'
import { paginate } from './pages.ts'
import { infoOf, type SessionRow, type Tables } from './tables.ts'

/**
 * A uid starts with the time at which it was made, so a range of times is a range of an index. That
 * time is earlier than `created_at` by as long as a fork takes to copy, and clocks differ a little.
 */
const UID_TIME = { earlierMs: 65 * 60_000, laterMs: 5 * 60_000 }

function firstUidAt(ms: number): string {
  return Math.max(0, ms).toString(16).padStart(12, '0').padEnd(32, '0')
}

function allOf(conditions: unknown[]): RawBuilder<boolean> {
  return sql`${sql.join([sql`true`, ...conditions.filter(Boolean)], sql` and `)}`
}

/**
 * Selects a tenant's sessions that pass a query's filters, in its order. It ignores `q` and `limit`.
 * It omits the sessions of reruns. Add the columns, a limit and conditions of your own.
 */
export function selectSessions(
  db: Kysely<Tables>,
  tenant: string,
  query: Omit<SessionQuery, 'limit'>,
): SelectQueryBuilder<Tables, 'sessions', object> {
  const { after, agent, owner, state, reason, search, metadata = {} } = query
  const byActivity = query.order === 'activity'
  const [activeAt, lastUid] = byActivity && after ? after.split('_') : []
  const { first, last } = timeRangeOf(query)
  // The planner does not carry a range from one side of a join to the other.
  const inRange = (column: string) => {
    const uid = sql.ref(column)
    return allOf([
      after && !byActivity && sql`${uid} < ${after}`,
      first !== undefined && sql`${uid} >= ${firstUidAt(first - UID_TIME.earlierMs)}`,
      last !== undefined && sql`${uid} < ${firstUidAt(last + UID_TIME.laterMs)}`,
    ])
  }
  const conditions = [
    // The second condition is the predicate of the indexes that keep sessions in order.
    sql`tenant = ${tenant} and lane <> ''`,
    // The planner would take `is null` to leave almost no rows, and stop using the indexes' order.
    sql`num_nulls(rerun_of(origin)) <> 0`,
    inRange('uid'),
    lastUid && sql`(active_at, uid) < (${new Date(Number(activeAt))}, ${lastUid})`,
    agent && sql`agent = ${agent}`,
    owner && sql`owner = ${owner}`,
    state && sql`state = ${state}`,
    reason && sql`reason = ${reason}`,
    first !== undefined && sql`created_at >= ${new Date(first)}`,
    last !== undefined && sql`created_at <= ${new Date(last)}`,
    search &&
      sql`strpos(lower(title || ' ' || id collate "default"), lower(${search.replaceAll('\0', ' ')})) > 0`,
    ...Object.entries(metadata).map((pair) => {
      const [key, value] = pair.map((text) => sql`parseable(${JSON.stringify(text)}) #>> '{}'`)
      return sql`uid in (
        select session from session_metadata where hash = metadata_hash(${tenant}, ${key}, ${value})
        and ${inRange('session')})`
    }),
  ]
  return db
    .selectFrom('sessions')
    .where(allOf(conditions))
    .$if(byActivity, (selected) => selected.orderBy('active_at', 'desc'))
    .orderBy('uid', 'desc')
}

/** Makes a page of `limit` sessions. Pass one more row than that, if there is one. */
export function pageOf(
  rows: readonly SessionRow[],
  limit: number,
  order?: SessionQuery['order'],
): Page<SessionSummary, string> {
  return paginate(rows, limit, {
    itemOf: summaryOf,
    cursorOf: ({ active_at, uid }) =>
      order === 'activity' ? `${active_at?.getTime()}_${uid}` : uid,
  })
}

/** A row of `sessions` as it appears in a list. */
export function summaryOf(row: SessionRow): SessionSummary {
  const { owner, workspace, parent, forkedFrom, rerun, metadata } = infoOf(row)
  const { id, agent, state, title, head } = row
  return {
    id,
    agent,
    owner,
    state,
    reason: row.reason ?? undefined,
    title,
    head,
    workspace: workspace.kind === 'named' ? workspace.name : undefined,
    parent: parent?.session,
    forkedFrom,
    rerun: rerun?.id,
    metadata,
    createdAt: row.created_at.toISOString(),
    updatedAt: row.updated_at.toISOString(),
  }
}
