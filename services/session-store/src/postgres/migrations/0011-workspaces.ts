import { type Kysely, sql } from 'kysely'

/** `@drover/plugin/store` describes the columns, in `WorkspaceTables`. */
export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    create table workspaces (
      key text collate "C" primary key,
      tenant text collate "C" not null,
      family text collate "C" not null,
      tree text,
      prepared boolean not null default false,
      has_litter boolean not null default false,
      worker text,
      pool text
    ) with (fillfactor = 70);
    create index workspaces_by_family on workspaces (family);
    create index workspaces_with_litter on workspaces (key) where has_litter;

    create table workspace_drafts (
      id uuid primary key default gen_random_uuid(),
      tenant text not null,
      workspace text collate "C" not null,
      bases text[] not null,
      session uuid,
      token text unique,
      place bigint generated always as identity,
      is_writer boolean not null default false,
      opened_at timestamptz not null default now()
    ) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000);
    create index workspace_drafts_in_order on workspace_drafts (workspace, place);
    create index workspace_drafts_by_session on workspace_drafts (session);
    create unique index workspace_writers on workspace_drafts (workspace) where is_writer;

    create table workspace_history (
      id bigint generated always as identity primary key,
      tenant text not null,
      session uuid,
      seq integer not null,
      turn integer,
      time timestamptz not null,
      workspace text collate "C" not null,
      family text collate "C" not null,
      before text,
      after text,
      cause text not null,
      prepared boolean not null,
      draft uuid
    );
    create index workspace_history_by_session on workspace_history (session, seq);
    create index workspace_history_by_workspace on workspace_history (workspace, id);
    create index workspace_history_by_family on workspace_history (family);

    create table workspace_pins (
      tenant text not null,
      session uuid not null,
      id text not null,
      workspace text collate "C" not null,
      worker text not null,
      pool text not null,
      primary key (session, id)
    );
    create index workspace_pins_by_workspace on workspace_pins (workspace);

    create table workspace_settings (name text primary key, value text not null);

    -- Notes when a database of format 1 was upgraded, until its workspaces have been taken over.
    -- Any other database gets 0005 and 0006 in one transaction.
    insert into workspace_settings select 'format-1', now() from kysely_migration
    where name ~ '^000[56]' having count(distinct xmin::text) = 2;
  `.execute(db)
}
