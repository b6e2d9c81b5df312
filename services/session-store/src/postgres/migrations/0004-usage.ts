import { type Kysely, sql } from 'kysely'

// It names no session, so what a tenant has spent outlives erasure and retention.
export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    create table usage (
      tenant text not null,
      day date not null,
      agent text not null,
      turns bigint not null,
      input_tokens bigint not null,
      output_tokens bigint not null,
      cached_input_tokens bigint not null,
      cache_write_tokens bigint not null,
      reasoning_tokens bigint not null,
      -- Null once any of it had no price.
      cost numeric,
      estimated boolean not null,
      primary key (tenant, day, agent)
    );
    create index jobs_usage on jobs (id) where kind = 'usage';
  `.execute(db)
}
