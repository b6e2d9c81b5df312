import { type Kysely, sql } from 'kysely'

/** Lets sessions be listed by outcome, agent and metadata, each in order of age, and by activity. */
export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    alter table sessions add column reason text;
    update sessions s set reason = (
      select parseable(data) ->> 'reason' from events
      where session = s.uid and type = 'turn/end' order by seq desc limit 1);
    create index sessions_by_reason on sessions (tenant, reason, uid) where reason is not null;
    create index sessions_by_agent on sessions (tenant, agent, uid) where lane <> '';
    create index sessions_by_activity on sessions (tenant, active_at, uid) where lane <> '';

    -- One row for each value in a session's metadata. A hash has a fixed size, however long the value is.
    create table session_metadata (
      hash bigint not null,
      session uuid not null,
      tenant text not null,
      primary key (hash, session)
    );
    create index session_metadata_by_session on session_metadata (session);
    -- The plan for several filters depends on which of their values are common.
    alter table session_metadata alter hash set statistics 1000;

    create function metadata_hash(tenant text, key text, value text) returns bigint
      language sql immutable parallel safe
      return hashtextextended(value collate "C", hashtextextended((tenant || ' ' || key) collate "C", 0));

    -- The key of a nested value is its path, joined with dots. Each item of a list has the list's key.
    create function metadata_hashes(tenant text, origin text) returns setof bigint
      language sql immutable parallel safe as $$
      with recursive found(key, value) as (
        select key, value from json_each(parseable(origin) -> 'metadata')
        union all
        select inside.* from found, lateral (
          select found.key || '.' || field.key, field.value
          from json_each(case json_typeof(found.value) when 'object' then found.value end) field
          union all
          select found.key, item.value
          from json_array_elements(case json_typeof(found.value) when 'array' then found.value end) item) inside)
      select distinct metadata_hash(tenant, key, value #>> '{}') from found
      where json_typeof(value) in ('string', 'number', 'boolean') $$;

    insert into session_metadata
    select hash, uid, tenant from sessions, metadata_hashes(tenant, origin) as hash
    where strpos(origin, '"metadata":{') > 0;

    -- Metadata never changes, and a session that has none pays nothing.
    create function index_metadata() returns trigger language plpgsql as $$
      begin
        insert into session_metadata select hash, new.uid, new.tenant from metadata_hashes(new.tenant, new.origin) as hash;
        return null;
      end $$;
    create trigger index_metadata after insert on sessions
      for each row when (strpos(new.origin, '"metadata":{') > 0) execute function index_metadata();
  `.execute(db)
}
