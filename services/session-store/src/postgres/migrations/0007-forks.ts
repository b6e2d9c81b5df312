import { type Kysely, sql } from 'kysely'

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    -- Where a fork's events are stored: those with after < seq <= until are rows of the session "source".
    -- A fork's ranges cover its whole log, its own events included. Any other session has none.
    create table log_ranges (
      tenant text not null,
      session uuid not null,
      source uuid not null,
      after integer not null,
      until integer not null,
      primary key (session, until)
    );
    create index log_ranges_by_source on log_ranges (source, until);

    -- No event up to this seq needs the blob, so the search for one that does starts here.
    alter table blobs add column after integer not null default 0;

    -- Every turn adds a usage job, and no job runner takes those.
    create index jobs_by_tenant on jobs (lane, kind, tenant, due) where kind <> 'usage';

    -- Erasures that are under way. Their rows are gone, so a wildcard stands for the types of their events.
    insert into jobs (tenant, session, lane, kind, payload, due)
    select tenant, session, lane, 'erasure/reject', parseable(payload) ->> 'unanswered', due from jobs
    where kind = 'erase' and json_array_length(parseable(payload) -> 'unanswered') > 0;
    update jobs set
      kind = case kind when 'erase' then 'erasure/clean' else 'erasure/files' end,
      payload = '{"erasedAt":0,"sessions":[{"types":[">"],' || substr(payload, 2) || ']}'
    where kind in ('erase', 'erase-files');
  `.execute(db)
}
