import { type Kysely, sql } from 'kysely'

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    -- The JSON functions refuse some \\u escapes, which metadata may hold and no owner does. An escaped backslash is kept.
    create function parseable(text) returns json language sql immutable parallel safe
      return replace(replace(replace($1, '\\\\', chr(1)), '\\u', '\\n'), chr(1), '\\\\')::json;

    alter table sessions add column owner text collate "C" generated always as (
      case when strpos(origin, '"owner":') > 0 then parseable(origin) ->> 'owner' end) stored;
    create index sessions_by_owner on sessions (tenant, owner, uid) where owner is not null;
  `.execute(db)
}
