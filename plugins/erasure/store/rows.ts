import { type Database, isNamedBy, sql } from '@drover/plugin/store'
import type { RawBuilder } from 'kysely'
import type { Pace } from './pacer.ts'

/** One statement deletes at most this many rows, and stops early at this many stored bytes. */
const STEP_ROWS = 2000
const STEP_BYTES = 16 * 2 ** 20

/** An erased session's log. Its forks still need the events up to the seq `kept`. */
interface Log {
  uid: string
  kept: number
}

/**
 * Deletes the rows of erased sessions in short statements, and keeps what their forks still need.
 * It is safe to repeat.
 */
export async function deleteRows(
  db: Database['db'],
  pace: Pace,
  uids: readonly string[],
): Promise<void> {
  // A transaction has a short lock timeout, so a locked row cannot hold up other tenants' clean-up.
  const run = <Row>(statement: RawBuilder<Row>) =>
    pace(() => db.transaction().execute((tx) => statement.execute(tx)))
  const erased = sql`session = any(${uids}::uuid[])`

  /** `rows` selects the `ctid` and the `size` of each row to delete. */
  async function deleteAll(table: string, rows: RawBuilder<unknown>): Promise<void> {
    const step = sql`
      delete from ${sql.table(table)} where ctid = any(array(
        select ctid from (
          select ctid, sum(size) over (rows unbounded preceding) - size as before
          from (${rows} limit ${STEP_ROWS}) page
        ) sized where before < ${STEP_BYTES}))`
    while ((await run(step)).numAffectedRows);
  }
  const deleteWhere = (table: string, condition: RawBuilder<unknown>): Promise<void> =>
    deleteAll(table, sql`select ctid, 0 as size from ${sql.table(table)} where ${condition}`)

  /** Deletes blobs first, because a log with no events left to delete is not trimmed again. */
  async function trim(logs: readonly Log[]): Promise<void> {
    const each = (rows: RawBuilder<unknown>) => sql`
      select found.* from json_to_recordset(${JSON.stringify(logs)}) as log(uid uuid, kept int),
        lateral (${rows} offset 0) found`
    const laterBlobs = sql`
      select ctid, pg_column_size(bytes) as size from blobs where session = uid and after >= kept`
    await deleteAll('blobs', each(laterBlobs))
    // An earlier blob is kept only if an event that a fork inherits mentions it.
    const earlierBlobs = each(sql`select uid, kept, name from blobs where session = uid`)
    const { rows } = await run(earlierBlobs.$castTo<Log & { name: string }>())
    for (const { uid, kept, name } of rows)
      await run(sql`
        delete from blobs blob
        where session = ${uid} and name = ${name} and not ${isNamedBy(sql`${kept}`)}`)
    const laterEvents = sql`
      select ctid, pg_column_size(data) as size from events where session = uid and seq > kept`
    await deleteAll('events', each(laterEvents))
  }

  for (const { name } of (await run(SESSION_TABLES)).rows) await deleteWhere(name, erased)
  // Usage jobs stay, because what a session used still counts for its tenant. They hold no content.
  await deleteWhere('jobs', sql`${erased} and kind <> 'usage' and kind not like 'erasure/%'`)
  // No fork inherits the first event. Deleting it marks the log as one that the clean-up of a fork
  // may trim.
  await run(sql`delete from events where ${erased} and seq = 1`)
  await trim((await run(logsToTrim(uids))).rows)
  await deleteWhere('log_ranges', erased)
}

/** Finds every other table that has a `tenant` and a `session`, including plugins' tables. */
const SESSION_TABLES = sql<{ name: string }>`
  select c.relname as name from pg_class c
  join pg_attribute s
    on s.attrelid = c.oid and s.attname = 'session' and s.atttypid = 'uuid'::regtype
  join pg_attribute t on t.attrelid = c.oid and t.attname = 'tenant'
  where c.relkind = 'r' and c.relname not in ('events', 'blobs', 'log_ranges', 'jobs')
    and c.relnamespace = (select relnamespace from pg_class where oid = 'sessions'::regclass)
  order by name`

/**
 * Selects the sessions' own logs, and the logs of erased sessions that were kept because these were
 * forked from them. A new fork can only inherit what a live session has, so `kept` never rises.
 */
function logsToTrim(uids: readonly string[]): RawBuilder<Log> {
  return sql`
    select uid, kept
    from (
      select unnest(${uids}::uuid[])
      union select source from log_ranges where session = any(${uids}::uuid[])) as log(uid),
      lateral (select coalesce((
        select until from log_ranges r
        where source = log.uid and (select true from sessions s where s.uid = r.session)
        order by until desc limit 1), 0) as kept) needed,
      lateral (select min(seq) as first, max(seq) as last from events
        where session = log.uid) stored
    where uid = any(${uids}::uuid[]) or (first > 1 and last > kept)`
}
