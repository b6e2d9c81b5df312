import { type Kysely, sql } from 'kysely'

/** A ledger says `pending` for a session that needs a loop. Only running sessions have that value. */
export async function up(db: Kysely<unknown>): Promise<void> {
  await sql`
    update sessions set ledger = replace(ledger, '"wake":"owed"', '"wake":"pending"')
    where state = 'running'
  `.execute(db)
}
