import { type Kysely, sql } from 'kysely'

export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    -- No relayed event of the session lies beyond this sequence of the event stream.
    alter table sessions add column stream_seq bigint not null default 0;

    -- One row, about the stream itself. It belongs to no tenant.
    create table event_stream (epoch integer not null, id text not null, seq bigint not null);
    insert into event_stream values (0, '', 0);
  `.execute(db)
}
