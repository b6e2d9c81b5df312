import type { Database, Generated, Tables, Transaction } from '@drover/plugin/store'
import { sql } from '@drover/plugin/store'
import type { Kysely } from 'kysely'

export interface OldTables extends Tables {
  /** Its one row says whether a log shows the use of a workspace, so that the volume cannot be empty. */
  old_volume: { was_used: boolean }
  /**
   * Each old session's own workspace has a row from the start. A shared workspace gets one when it is
   * first opened, or is found on the volume.
   */
  old_workspaces: {
    key: string
    tenant: string
    /** For a session's own workspace. Erasing the session deletes the row. */
    session: string | null
    /** How often its folder has been read, and the tree that the last reading found. */
    readings: Generated<number>
    tree: string | null
    /** No old process can change it any more, and it has been read since. */
    is_done: Generated<boolean>
  }
}

/** Selects the setting that exists until every workspace has been taken over: the upgrade's time. */
export const UNDER_WAY = sql`workspace_settings where name = 'format-1'`

/** Whether the database had format 1, and something of that may be left to take over. */
export async function isUnderWay(db: Transaction): Promise<boolean> {
  return (await sql`select from ${UNDER_WAY}`.execute(db)).rows.length > 0
}

const MIGRATIONS = [
  `create table old_volume (was_used boolean not null);
   insert into old_volume select exists (
     select from events call, events result
     where call.type = 'tool/call' and call.data ~ '"name":"(bash|write|edit)"'
       and result.session = call.session and result.seq > call.seq and result.type = 'tool/result'
       and strpos(result.data, substring(call.data from '"callId":"[^"]+"')) > 0
       and strpos(result.data, '"isError":false') > 0);

   create table old_workspaces (
     key text collate "C" primary key,
     tenant text not null,
     session uuid,
     readings integer not null default 0,
     tree text,
     is_done boolean not null default false
   );
   insert into old_workspaces (key, tenant, session)
   select tenant || '/sessions/' || uid, tenant, uid from sessions
   where parent_of(origin) is null and strpos(origin, '"workspace":{"kind":"own"}') > 0;
   create index on old_workspaces (session);
   create index on old_workspaces (key) where not is_done;`,
]

export async function openTables(
  database: Database,
): Promise<{ db: Kysely<OldTables>; wasUsed: boolean }> {
  const db = await database.migrate<OldTables>('format-1', MIGRATIONS)
  const volume = await db.selectFrom('old_volume').select('was_used').executeTakeFirstOrThrow()
  return { db, wasUsed: volume.was_used }
}
