import { hash } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { FORMAT } from '@drover/contracts/format'
import type { Migration as PluginMigration, Tables } from '@drover/plugin/store'
import { type Kysely, sql } from 'kysely'
import { type Migration, Migrator } from 'kysely/migration'
import { isBlocked } from './failures.ts'
import { migrations } from './migrations/index.ts'

type Db = Kysely<Tables>

/** Every connection runs this first. The database refuses an older format than its own. */
export const DECLARE_FORMAT = `set drover.format = ${FORMAT}`

/** Every table that a store writes. `sessions` is locked first, as it is in a commit. */
export const TABLES =
  `sessions events receipts jobs blobs catalogs event_stream feeds feed_cursors feed_news usage
  api_keys legacy_issuers legacy_workspaces log_ranges plugin_migrations workspace_drafts
  workspaces workspace_history workspace_pins workspace_settings session_metadata`.split(/\s+/)

/**
 * Running stores queue behind a migration that waits for a lock, so the wait is short. It is longer
 * than the one second after which autovacuum gives up its lock.
 */
const LIMIT_LOCK_WAITS = sql`set local lock_timeout = '1500ms'`
/** After a lock timeout, running stores get this long to catch up before the next attempt. */
const PAUSE_MS = 5000

async function existing(db: Db, tables: string[]): Promise<string[]> {
  const { rows } = await sql<{ name: string }>`
    select name from unnest(${tables}::text[]) as name where to_regclass(name) is not null
  `.execute(db)
  return rows.map(({ name }) => name)
}

async function refuseNewerDatabase(db: Db): Promise<void> {
  if ((await existing(db, ['kysely_migration'])).length === 0) return
  const applied = sql<{ name: string }>`select name from kysely_migration order by name`
  const { rows } = await applied.execute(db)
  const unknown = rows.find(({ name }) => !Object.hasOwn(migrations, name))
  if (unknown)
    throw new Error(
      `a newer version of Drover has upgraded this database (migration ${unknown.name}). Run that version, or restore a backup from before the upgrade`,
    )
}

/**
 * A statement that was prepared before a table changed may fail afterwards, with an error that a
 * store does not retry. A store does retry after a lost connection, and it cannot prepare the
 * statement again until the tables are unlocked.
 */
async function disconnectOtherStores(db: Db): Promise<void> {
  await sql`
    select pg_terminate_backend(pid) from pg_stat_activity
    where application_name = 'drover' and datname = current_database() and usename = session_user
      and pid <> pg_backend_pid() and wait_event is distinct from 'advisory'`.execute(db)
}

/**
 * Drover's migrations, of which the first to run locks every table. The locks last until the last
 * one commits, so a store that is still running cannot write a row between two of them.
 */
function withTablesLocked(): Record<string, Migration> {
  let isLocked = false
  async function lock(db: Db): Promise<void> {
    isLocked = true
    const tables = (await existing(db, TABLES)).map((name) => sql.table(name))
    if (tables.length === 0) return
    await LIMIT_LOCK_WAITS.execute(db)
    await sql`lock table ${sql.join(tables)} in access exclusive mode`.execute(db)
    await disconnectOtherStores(db)
  }
  const locking = ({ up }: Migration): Migration => ({
    async up(db: Db) {
      if (!isLocked) await lock(db)
      await up(db)
    },
  })
  return Object.fromEntries(
    Object.entries(migrations).map(([name, migration]) => [name, locking(migration)]),
  )
}

/**
 * Lets one replica migrate at a time. Kysely's own lock is not enough: its migrator creates its
 * tables before it takes that lock, so replicas that start together would collide there.
 */
function exclusively(db: Db, work: (connection: Db) => Promise<void>): Promise<void> {
  return db.connection().execute(async (connection) => {
    await sql`select pg_advisory_lock(hashtext('drover migrations'))`.execute(connection)
    try {
      await work(connection)
    } catch (error) {
      // The advisory lock is still held, so no other replica tries during the pause.
      if (isBlocked(error)) await sleep(PAUSE_MS)
      throw error
    } finally {
      await sql`select pg_advisory_unlock_all()`.execute(connection)
    }
  })
}

/** Applies Drover's pending migrations in one transaction, which has no time limit. */
export function migrate(db: Db): Promise<void> {
  return exclusively(db, async (connection) => {
    await refuseNewerDatabase(connection)
    const provider = { getMigrations: async () => withTablesLocked() }
    const { error } = await new Migrator({ db: connection, provider }).migrateToLatest()
    if (error) throw error
  })
}

/** It ignores white space, so that a migration may be reformatted. */
const checksumOf = (migration: PluginMigration): string =>
  hash('sha256', migration.replace(/\s+/g, ''))

/** Applies a plugin's pending migrations in one transaction, which has no time limit. */
export function migratePlugin(
  db: Db,
  plugin: string,
  list: readonly PluginMigration[],
): Promise<void> {
  async function applyPending(tx: Db): Promise<void> {
    await LIMIT_LOCK_WAITS.execute(tx)
    const { rows: applied } = await sql<{ checksum: string }>`
      select checksum from plugin_migrations where plugin = ${plugin} order by number`.execute(tx)
    if (applied.length > list.length)
      throw new Error(
        `the database has had ${applied.length} of its migrations, and this version has only ${list.length}. Run the newer version of the plugin`,
      )
    for (const [index, migration] of list.entries()) {
      const [number, checksum, stored] = [index + 1, checksumOf(migration), applied[index]]
      if (stored?.checksum === checksum) continue
      if (stored)
        throw new Error(
          `migration ${number} has changed since it was applied. Restore it, and add a new one at the end`,
        )
      await sql.raw(migration).execute(tx)
      await sql`
        insert into plugin_migrations (plugin, number, checksum)
        values (${plugin}, ${number}, ${checksum})`.execute(tx)
    }
  }
  return exclusively(db, (connection) => connection.transaction().execute(applyPending))
}
