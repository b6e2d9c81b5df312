import { type Kysely, sql } from 'kysely'

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    -- A job need not belong to a session. One that has a key can be replaced or cancelled.
    alter table jobs alter column session drop not null, add column key text;
    create unique index jobs_by_key on jobs (tenant, kind, key) where key is not null;

    -- The migrations that each plugin has applied, numbered from 1.
    create table plugin_migrations (
      plugin text not null,
      number integer not null,
      checksum text not null,
      applied_at timestamptz not null default now(),
      primary key (plugin, number)
    );
  `.execute(db)
}
