import { type Kysely, sql } from 'kysely'

/**
 * Gives each stored session to whoever created it. No log records that, so it is taken to be the first caller to send it a message.
 * A subagent goes with its parent, and a fork that has had no message with its source. Any other session stays the tenant's.
 */
export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    -- The JSON functions refuse some \\u escapes, which prompts and metadata may hold and no owner does. An escaped backslash is kept.
    create function parseable(text) returns json language sql immutable parallel safe
      return replace(replace(replace($1, '\\\\', chr(1)), '\\u', '\\n'), chr(1), '\\\\')::json;

    -- Only a token was an end user.
    create function token_sender(data text) returns text language sql immutable parallel safe return case
      when strpos(data, '"principal":"oidc:') > 0 then substring(parseable(data) ->> 'principal' from '^oidc:[^[:cntrl:]]+$') end;

    -- A request's event has a key. One that a fork copied or an import brought has none, so no file can name an owner.
    create temporary table creators on commit drop as
    select s.uid, s.tenant, s.created_at, parent_of(s.origin) as parent, first.seq is not null as has_message, first.sender,
      first.time = s.created_at as made_by_message
    from sessions s left join lateral (
      select seq, time, token_sender(data) as sender from events
      where session = s.uid and type = 'inbox/added' and key is not null order by seq limit 1) first on true;

    -- An id is free again after a delete, so a later session of the source's name is not the source.
    create temporary table silent_forks on commit drop as
    select c.uid, forked.seq, source.uid as source
    from creators c
    cross join lateral (
      select seq, data from events where session = c.uid and type = 'session/forked' and key is not null limit 1) forked
    left join sessions source
      on source.tenant = c.tenant and source.id = forked.data::json ->> 'from' and source.created_at <= c.created_at
    where not c.has_message and c.parent is null;

    create temporary table heirs on commit drop as
    select uid, parent as ancestor from creators where parent is not null
    union all select uid, source from silent_forks where source is not null;
    create index on heirs (ancestor);
    analyze creators, silent_forks, heirs;

    create temporary table owned on commit drop as
    with recursive owned(uid, owner) as (
      select uid, sender from creators where sender is not null and parent is null
      union all
      -- The source is gone. Its first message still tells, unless the source was itself a fork or an import.
      select f.uid, (select token_sender(data) from events where session = f.uid and type = 'inbox/added' order by seq limit 1)
      from silent_forks f
      where source is null and not exists (select from events where session = f.uid and type = 'session/forked' and seq < f.seq)
      union
      select heirs.uid, owner from owned join heirs on ancestor = owned.uid)
    select * from owned where owner is not null;
    analyze owned;

    update sessions s set origin = '{"owner":' || to_json(owned.owner) || ',' || substr(origin, 2) from owned where owned.uid = s.uid;

    -- Adding a generated column rewrites the table, so both are added at once.
    alter table sessions add column owner text collate "C" generated always as (
      case when strpos(origin, '"owner":') > 0 then parseable(origin) ->> 'owner' end) stored,
    -- It stands still while a session runs, so it can be indexed and a step still touches no index.
    add column active_at timestamptz(3) generated always as (
      case when state = 'running' then timestamptz '2200-01-01Z' else updated_at end) stored;
    create index sessions_by_owner on sessions (tenant, owner, uid) where owner is not null;

    create table legacy_issuers (tenant text collate "C" primary key, issuer text);
    insert into legacy_issuers select distinct tenant from sessions where owner is not null;

    create table legacy_workspaces (
      tenant text collate "C" not null,
      name text collate "C" not null,
      owners text[] not null,
      used_by_tenant boolean not null,
      primary key (tenant, name)
    );
    insert into legacy_workspaces
    select tenant, name, array_agg(distinct owner) filter (where owner is not null), bool_or(by_tenant)
    from (
      -- The tenant keeps a share if a key wrote there, or may have: any caller could create a session and upload before its first message.
      select s.tenant, owner, parseable(origin) #>> '{workspace,name}' as name,
        owner is null or (parent is null and made_by_message is not true) or exists (
          select from events where session = s.uid and type = 'inbox/added' and key is not null and token_sender(data) is null) as by_tenant
      from sessions s join creators using (uid)
      where strpos(origin, '"kind":"named"') > 0 and s.tenant in (select tenant from legacy_issuers)) named
    where name is not null group by 1, 2 having count(owner) > 0;

    -- The empty owner is the tenant itself. Totals that are already added up stay there.
    alter table usage add column owner text collate "C" not null default '',
      drop constraint usage_pkey, add primary key (tenant, day, agent, owner);
    create index usage_by_owner on usage (tenant, owner, day) where owner <> '';

    drop function token_sender;
  `.execute(db)
}
