import type { Database, Generated, Tables } from '@drover/plugin/store'
import { sql } from '@drover/plugin/store'
import type { Kysely } from 'kysely'

export interface OldTables extends Tables {
  /** It has one row, until every workspace has been taken over. */
  old_volume: {
    upgraded_at: Date
    /** The logs show that some session has used a workspace, so the volume cannot be empty. */
    was_used: boolean
  }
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

const MIGRATIONS = [
  `create table old_volume (upgraded_at timestamptz not null, was_used boolean not null);
   insert into old_volume select now(), exists (
     select from events where type = 'tool/call' and data ~ '"name":"(bash|write|edit)"');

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

/** Undefined if the database never had format 1, or nothing of that is left to take over. */
export async function openTables(
  database: Database,
): Promise<{ db: Kysely<OldTables>; wasUsed: boolean } | undefined> {
  // A database that starts at a later format gets all its migrations in one transaction.
  const { rows } = await sql<{ upgraded: boolean }>`
    select to_regclass('old_volume') is not null or count(distinct xmin::text) = 2 as upgraded
    from kysely_migration where name ~ '^000[56]'`.execute(database.db)
  if (!rows[0]?.upgraded) return undefined
  const db = await database.migrate<OldTables>('format-1', MIGRATIONS)
  const volume = await db.selectFrom('old_volume').select('was_used').executeTakeFirst()
  return volume && { db, wasUsed: volume.was_used }
}
