import { type Kysely, sql } from 'kysely'

/** Lets a tenant's decisions on approvals be listed by time. No other event enters the index. */
export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    create index events_decisions on events (tenant, time, session, seq)
    where type = 'approval/decided' and key is not null
  `.execute(db)
}
