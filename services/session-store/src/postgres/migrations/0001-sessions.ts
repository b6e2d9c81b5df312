import { type Kysely, sql } from 'kysely'

// JSON is stored as text: jsonb refuses NUL and lone surrogates, which tools and users do produce.
// There are no foreign keys to sessions: every write is conditional on its session's row instead.
export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    create table sessions (
      uid uuid primary key,
      tenant text collate "C" not null,
      id text collate "C" not null,
      agent text not null,
      origin text not null,
      title text not null,
      lane text not null,
      state text not null,
      version integer not null,
      head integer not null,
      ledger text not null,
      keeper text not null,
      holders text not null,
      relayed integer not null default 0,
      unrelayed boolean not null default true,
      created_at timestamptz not null,
      updated_at timestamptz not null,
      queued_at timestamptz,
      unique (tenant, id)
    ) with (fillfactor = 70, autovacuum_vacuum_scale_factor = 0.02);
    -- No index names a column that every step changes, so a step's update touches no index.
    -- This predicate always holds. It keeps the planner from taking the index for a lookup by name.
    create index sessions_by_age on sessions (tenant, uid) where lane <> '';
    create index sessions_running on sessions (lane) where state = 'running';
    create index sessions_queued on sessions (lane, tenant, queued_at) where state = 'queued';
    create index sessions_waiting on sessions (tenant, uid) where state = 'waiting';
    create index sessions_unrelayed on sessions (uid) where unrelayed;

    create table events (
      session uuid not null,
      time timestamptz not null,
      seq integer not null,
      tenant text not null,
      type text not null,
      key text collate "C",
      data text not null,
      primary key (session, seq)
    );
    -- A call's result has the key "r:<callId>", so a second result cannot be stored.
    create unique index events_by_key on events (session, key) where key is not null;

    create table receipts (
      tenant text collate "C" not null,
      key text collate "C" not null,
      fingerprint text not null,
      session uuid not null,
      primary key (tenant, key)
    );
    create index receipts_by_session on receipts (session);

    create table jobs (
      id bigint generated always as identity primary key,
      tenant text not null,
      session uuid not null,
      lane text not null,
      kind text not null,
      payload text not null,
      due timestamptz not null,
      attempts integer not null default 0
    );
    create index jobs_by_due on jobs (lane, due);

    create table blobs (
      tenant text not null,
      session uuid not null,
      name text not null,
      bytes bytea not null,
      primary key (session, name)
    );

    -- The default compression takes most of the time that storing a large value does. Not every build has lz4.
    do $$ begin
      alter table events alter data set compression lz4;
      alter table blobs alter bytes set compression lz4;
    exception when feature_not_supported then null;
    end $$;

    create table catalogs (
      lane text not null,
      pool text not null,
      version text not null,
      catalog text not null,
      published_at timestamptz not null,
      primary key (lane, pool, version)
    );
  `.execute(db)
}
