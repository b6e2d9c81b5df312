import { NameDelivery } from '@drover/contracts/triggers'
import type { Context } from '@drover/plugin'
import { type Generated, sql } from '@drover/plugin/store'

export const inject = ['database', 'rpc']

interface Tables {
  trigger_deliveries: { digest: string; name: Generated<string>; expires_at: Date }
}

const MIGRATIONS = [
  `create table trigger_deliveries (
    digest text primary key,
    name uuid not null default gen_random_uuid(),
    expires_at timestamptz not null
  );
  create index on trigger_deliveries (expires_at)`,
]

/** Each delivery deletes up to this many expired rows, so the table needs no timer. */
const SWEEP = 100

/** Remembers recent deliveries' digests, to tell a sender's retry from a new event. */
export async function apply({ database, rpc }: Context): Promise<void> {
  const db = await database.migrate<Tables>('triggers', MIGRATIONS)
  const expired = db
    .selectFrom('trigger_deliveries')
    .select('digest')
    .where('expires_at', '<=', sql<Date>`now()`)
    .limit(SWEEP)
    .forUpdate()
    .skipLocked()
  const renewed = <Value>(column: string) =>
    sql<Value>`case when trigger_deliveries.expires_at <= now()
      then ${sql.ref(`excluded.${column}`)} else ${sql.ref(`trigger_deliveries.${column}`)} end`

  rpc.serve(NameDelivery, async ({ digest, seconds }) => {
    const { name } = await db
      .insertInto('trigger_deliveries')
      .values({ digest, expires_at: sql`now() + make_interval(secs => ${seconds})` })
      .onConflict((on) =>
        on
          .column('digest')
          .doUpdateSet({ name: renewed<string>('name'), expires_at: renewed<Date>('expires_at') }),
      )
      .returning('name')
      .executeTakeFirstOrThrow()
    await db.deleteFrom('trigger_deliveries').where('digest', 'in', expired).execute()
    return name
  })
}
