import type { Job, SessionRecord } from '@drover/plugin/persistence'
import { type Kysely, sql } from 'kysely'
import { recordOf } from '../postgres/rows.ts'
import type { SessionRow, Tables } from '../postgres/tables.ts'
import { openUsage, unansweredRuns } from './loose-ends.ts'

export interface Erased {
  record: SessionRecord
  /** The ids of its answered runs, which name its replies. */
  runs: string[]
  /** Runs whose callers on the bus have had no last reply. */
  unanswered: string[]
}

export interface Deletion {
  uid: string
  /** Leaves the session alone unless it has been idle since this time. */
  idleSince?: Date
  lane: string
  /** What is still owed for a session once its rows are gone. */
  owe(erased: Erased): Job[]
}

/** The session and its descendants. Those of a session that is gone are found too. */
const family = (uid: string) => sql<string>`(
  with recursive family(uid) as (
    select ${uid}::uuid union select s.uid from sessions s join family f on parent_of(s.origin) = f.uid)
  select uid from family)`

/** Clears each table that has a `tenant` and a `session`, so that none can be forgotten, a plugin's included. Jobs stay. */
export async function clearTables(db: Kysely<Tables>, uids: readonly string[]): Promise<void> {
  const { rows } = await sql<{ name: string }>`
    select c.relname as name from pg_class c
    join pg_attribute s on s.attrelid = c.oid and s.attname = 'session' and s.atttypid = 'uuid'::regtype
    join pg_attribute t on t.attrelid = c.oid and t.attname = 'tenant'
    where c.relkind = 'r' and c.relname <> 'jobs'
      and c.relnamespace = (select relnamespace from pg_class where oid = 'sessions'::regclass)
    order by name`.execute(db)
  for (const { name } of rows) await sql`delete from ${sql.table(name)} where session = any(${uids}::uuid[])`.execute(db)
}

/** Deletes a session and its descendants in one transaction, which also records what is owed outside PostgreSQL. */
export function deleteFamily(db: Kysely<Tables>, { uid, idleSince, lane, owe }: Deletion): Promise<Erased[]> {
  return db.transaction().execute(async (tx) => {
    // In the order that commits lock them. Once these are held, no write to the family can succeed.
    const rows = await tx.selectFrom('sessions').selectAll().where('uid', 'in', family(uid)).orderBy('uid').forUpdate().execute()
    const inUse = (row: SessionRow): boolean => !!idleSince && (row.state !== 'idle' || row.updated_at > idleSince)
    if (rows.length === 0 || rows.some(inUse)) return []
    const uids = rows.map((row) => row.uid)
    const finished = await tx
      .selectFrom('events')
      .select(['session', sql<string>`substring(key from '^finished:(.*)')`.as('run')])
      .where(sql<boolean>`session = any(${uids}::uuid[])`)
      .where('key', 'like', 'finished:%')
      .execute()
    const runs = Map.groupBy(finished, ({ session }) => session)
    const erased: (Erased & { spent: Job[] })[] = []
    for (const record of rows.map(recordOf)) {
      const unanswered = await unansweredRuns(tx, record)
      const answered = runs.get(record.info.uid)?.flatMap(({ run }) => (unanswered.includes(run) ? [] : run)) ?? []
      erased.push({ record, runs: answered, unanswered, spent: await openUsage(tx, record) })
    }

    await clearTables(tx, uids)
    // What the session spent still counts for its tenant. Those jobs hold only numbers.
    await sql`delete from jobs where session = any(${uids}::uuid[]) and kind <> 'usage'`.execute(tx)
    await tx.deleteFrom('sessions').where(sql<boolean>`uid = any(${uids}::uuid[])`).execute()
    for (const { spent, ...one } of erased) {
      const { tenant, uid: session } = one.record.info
      const jobs = [...owe(one), ...spent].map(({ kind, payload, due = 0 }) => ({
        kind,
        payload: JSON.stringify(payload),
        due: new Date(due),
      }))
      await tx
        .insertInto('jobs')
        .values(jobs.map((job) => ({ tenant, session, lane, ...job })))
        .execute()
    }
    return erased
  })
}
