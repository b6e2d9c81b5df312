import { type Kysely, sql } from 'kysely'

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    -- The kinds that a session's calls are parked for. An index on the ledger itself would be written by every step.
    alter table sessions add column awaits jsonb;
    create index sessions_awaiting_approval on sessions (tenant, uid) where awaits ? 'approval';
    create index sessions_awaiting_answer on sessions (tenant, uid) where awaits ? 'question';
    create index sessions_parked on sessions (tenant, uid) where awaits is not null;

    create table feeds (
      name text primary key,
      agent text,
      since timestamptz,
      filled boolean not null,
      seen_at timestamptz not null
    );

    create table feed_cursors (
      feed text not null,
      session uuid not null,
      tenant text not null,
      seq integer not null default 0,
      head integer not null,
      due timestamptz not null default now(),
      holder text,
      failures integer not null default 0,
      primary key (session, feed)
    );
    create index feed_cursors_behind on feed_cursors (feed, due) where seq < head;

    -- A commit marks its session unrelayed. The relay, which takes that mark off, leaves one here in its stead.
    -- So no commit pays for feeds, and this table, which is only appended to, never makes the relay wait.
    create table feed_news (session uuid not null, tenant text not null);
    create function note_feed_news() returns trigger language plpgsql as $$
      begin
        insert into feed_news select new.uid, new.tenant where exists (select from feeds);
        return null;
      end $$;
    create trigger feed_news after update of relayed on sessions
      for each row when (new.relayed > old.relayed) execute function note_feed_news();
  `.execute(db)
}
