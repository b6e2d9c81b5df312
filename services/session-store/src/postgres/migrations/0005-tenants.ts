import { type Kysely, sql } from 'kysely'

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    create table api_keys (
      id text collate "C" primary key,
      tenant text collate "C" not null,
      name text not null,
      scopes text[] not null,
      hash text collate "C" not null unique,
      created_at timestamptz not null default now(),
      revoked_at timestamptz
    );
    create index api_keys_by_tenant on api_keys (tenant, id);

    -- Most origins are not parsed at all. The JSON functions refuse some \\u escapes, which metadata may hold and no uid does.
    create function parent_of(origin text) returns uuid language sql immutable parallel safe return case
      when strpos(origin, '"parent":') > 0 then (replace(origin, '\\u', '\\n')::json #>> '{parent,uid}')::uuid end;
    create index sessions_by_parent on sessions (parent_of(origin)) where parent_of(origin) is not null;

    create index jobs_by_session on jobs (session);
  `.execute(db)
}
