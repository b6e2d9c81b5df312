import { type Kysely, sql } from 'kysely'

/** Finds the sessions that rerun a session, so that lists can omit them and erasure can follow them. */
export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    create function rerun_of(origin text) returns uuid language sql immutable parallel safe return case
      when strpos(origin, '"rerun":') > 0 then (parseable(origin) #>> '{rerun,uid}')::uuid end;
    create index sessions_by_rerun on sessions (rerun_of(origin)) where rerun_of(origin) is not null;
  `.execute(db)
}
