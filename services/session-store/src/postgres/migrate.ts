import { setTimeout as sleep } from 'node:timers/promises'
import { FORMAT } from '@drover/contracts/format'
import { type Kysely, sql } from 'kysely'
import { type Migration, Migrator } from 'kysely/migration'
import pg from 'pg'
import { migrations } from './migrations/index.ts'
import type { Tables } from './tables.ts'

/** Every connection of a store runs this first. The database refuses a format older than its own. */
export const DECLARE_FORMAT = `set drover.format = ${FORMAT}`

/** Every table that a store writes. `sessions` is first, as it is in a commit. */
export const TABLES = `sessions events receipts jobs blobs catalogs event_stream feeds feed_cursors feed_news usage api_keys
  legacy_issuers legacy_workspaces log_ranges`.split(/\s+/)

/** Running stores queue behind this wait. It is longer than the second after which autovacuum gives way. */
const LOCK_TIMEOUT = '1500ms'
/** How long running stores are left in peace after that wait has failed. */
const PAUSE_MS = 5000
const LOCK_NOT_AVAILABLE = '55P03'
const DEADLOCK = '40P01'

async function existing(db: Kysely<Tables>, tables: string[]): Promise<string[]> {
  const { rows } = await sql<{ name: string }>`
    select name from unnest(${tables}::text[]) as name where to_regclass(name) is not null`.execute(db)
  return rows.map(({ name }) => name)
}

async function refuseNewerDatabase(db: Kysely<Tables>): Promise<void> {
  if ((await existing(db, ['kysely_migration'])).length === 0) return
  const { rows } = await sql<{ name: string }>`select name from kysely_migration order by name`.execute(db)
  const unknown = rows.find(({ name }) => !Object.hasOwn(migrations, name))
  if (unknown)
    throw new Error(
      `a newer version of Drover has upgraded this database (migration ${unknown.name}). Run that version, or restore a backup from before the upgrade`,
    )
}

/**
 * A statement that was prepared before a table changed may fail afterwards, with an error that does not look temporary.
 * A lost connection does, and none can prepare a statement again until the tables are unlocked.
 */
async function disconnectOtherStores(db: Kysely<Tables>): Promise<void> {
  await sql`
    select pg_terminate_backend(pid) from pg_stat_activity
    where application_name = 'drover' and datname = current_database() and usename = session_user
      and pid <> pg_backend_pid() and wait_event is distinct from 'advisory'`.execute(db)
}

/** The locks last until the last migration commits, so a store that is still running cannot write a row between two. */
function withTablesLocked(): Record<string, Migration> {
  let isLocked = false
  async function lock(db: Kysely<Tables>): Promise<void> {
    isLocked = true
    const tables = (await existing(db, TABLES)).map((name) => sql.table(name))
    if (tables.length === 0) return
    await sql`select set_config('lock_timeout', ${LOCK_TIMEOUT}, true)`.execute(db)
    await sql`lock table ${sql.join(tables)} in access exclusive mode`.execute(db)
    await disconnectOtherStores(db)
  }
  const locking = ({ up }: Migration): Migration => ({
    async up(db: Kysely<Tables>) {
      if (!isLocked) await lock(db)
      await up(db)
    },
  })
  return Object.fromEntries(Object.entries(migrations).map(([name, migration]) => [name, locking(migration)]))
}

/** Applies all pending migrations in one transaction, which takes as long as the data requires. */
export async function migrate(db: Kysely<Tables>): Promise<void> {
  // The migrator makes its own tables before it takes its lock, so replicas that start together would collide there.
  await db.connection().execute(async (connection) => {
    await sql`select pg_advisory_lock(hashtext('drover migrations'))`.execute(connection)
    try {
      await refuseNewerDatabase(connection)
      const provider = { getMigrations: async () => withTablesLocked() }
      const { error } = await new Migrator({ db: connection, provider }).migrateToLatest()
      // The advisory lock is still held, so no other replica tries meanwhile.
      if (isBlocked(error)) await sleep(PAUSE_MS)
      if (error) throw error
    } finally {
      await sql`select pg_advisory_unlock_all()`.execute(connection)
    }
  })
}

/** Whether `migrate` failed because a table was in use, for example by a backup. It can be tried again. */
export function isBlocked(error: unknown): boolean {
  return error instanceof pg.DatabaseError && (error.code === LOCK_NOT_AVAILABLE || error.code === DEADLOCK)
}
