import { hash } from 'node:crypto'
import type { Migration as PluginMigration, Tables } from '@drover/plugin/store'
import { type Kysely, sql } from 'kysely'
import { isBlocked } from './failures.ts'
import { migrations } from './migrations/index.ts'

type Db = Kysely<Tables>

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
const PAUSE_SECONDS = 5

const OWN_SCHEMA =
  'Give Drover a database of its own, or a user and a schema: create schema drover authorization USER; alter role USER set search_path = drover'

/**
 * The migrations that the database has had. Their table has Kysely's usual name, so the one on the
 * search path may be another program's.
 */
export async function appliedMigrations(db: Db): Promise<string[]> {
  const { rows: tables } = await sql<{ name: string }>`
    select relname as name from pg_class c join pg_namespace n on n.oid = relnamespace
    where nspname = current_schema() and relname = any(${[...TABLES, 'kysely_migration']})
      or c.oid = to_regclass('kysely_migration') and has_table_privilege(c.oid, 'select')`.execute(
    db,
  )
  const listed = sql<{ name: string; isHere: boolean }>`
    select name, (select relnamespace::regnamespace::text from pg_class c where c.oid = m.tableoid)
      = quote_ident(current_schema()) as "isHere"
    from kysely_migration m order by name`
  const hasList = tables.some(({ name }) => name === 'kysely_migration')
  const applied = hasList ? (await listed.execute(db)).rows : []
  if (applied.some(({ name }) => name === '0001-sessions')) return applied.map(({ name }) => name)

  const taken = applied[0]?.isHere
    ? 'kysely_migration'
    : tables.find(({ name }) => name !== 'kysely_migration')?.name
  if (taken)
    throw new Error(`another program has the table "${taken}" in this schema. ${OWN_SCHEMA}`)
  return []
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

/** The locks last until the last migration commits, so no store can write between two of them. */
async function lockTables(db: Db): Promise<void> {
  const { rows } = await sql<{ name: string }>`
    select name from unnest(${TABLES}::text[]) with ordinality as t(name, place)
    join pg_class on oid = to_regclass(name)
    where relnamespace = (select relnamespace from pg_class where oid = 'sessions'::regclass)
    order by place`.execute(db)
  const tables = rows.map(({ name }) => sql.table(name))
  await sql`lock table ${sql.join(tables)} in access exclusive mode`.execute(db)
  await disconnectOtherStores(db)
}

/**
 * Runs `work` in a transaction that has no time limit, on one replica at a time. The lock is the
 * transaction's, because a pooler may give the session to someone else. That rules out Kysely's
 * migrator, which locks the session.
 */
function exclusively<Result>(db: Db, work: (tx: Db) => Promise<Result>): Promise<Result> {
  const transaction = db.transaction().setIsolationLevel('read committed')
  return transaction.execute(async (tx) => {
    await sql`select pg_advisory_xact_lock(hashtext('drover migrations'))`.execute(tx)
    await LIMIT_LOCK_WAITS.execute(tx)
    await sql`savepoint locked`.execute(tx)
    try {
      return await work(tx)
    } catch (error) {
      // This frees the tables and keeps the advisory lock, so no other replica tries meanwhile.
      if (isBlocked(error))
        await sql`rollback to locked; select pg_sleep(${sql.lit(PAUSE_SECONDS)})`.execute(tx)
      throw error
    }
  })
}

async function applyPending(tx: Db): Promise<void> {
  const applied = await appliedMigrations(tx)
  const unknown = applied.find((name) => !Object.hasOwn(migrations, name))
  if (unknown)
    throw new Error(
      `a newer version of Drover has upgraded this database (migration ${unknown}). Run that version, or restore a backup from before the upgrade`,
    )
  const pending = Object.entries(migrations).filter(([name]) => !applied.includes(name))
  if (pending.length === 0) return
  if (applied.length > 0) await lockTables(tx)
  else
    await sql`
      create table if not exists kysely_migration (
        name varchar(255) primary key, timestamp varchar(255) not null)`.execute(tx)
  for (const [name, { up }] of pending) {
    await up(tx)
    await sql`insert into kysely_migration values (${name}, ${new Date().toISOString()})`.execute(
      tx,
    )
  }
}

/** Whether the database has had exactly these migrations of a plugin. */
type IsMigrated = (plugin: string, list: readonly PluginMigration[]) => boolean

/**
 * Applies Drover's pending migrations, all or none. It also reads which ones the plugins have had,
 * so that a plugin with none pending needs no connection and no lock of its own.
 */
export function migrate(db: Db): Promise<IsMigrated> {
  return exclusively(db, async (tx) => {
    await applyPending(tx)
    const { rows } = await sql<{ plugin: string; checksums: string }>`
      select plugin, string_agg(checksum, ',' order by number) as checksums
      from plugin_migrations group by plugin`.execute(tx)
    const applied = new Map(rows.map(({ plugin, checksums }) => [plugin, checksums]))
    return (plugin, list) => applied.get(plugin) === list.map(checksumOf).join(',')
  })
}

/** It ignores white space, so that a migration may be reformatted. */
const checksumOf = (migration: PluginMigration): string =>
  hash('sha256', migration.replace(/\s+/g, ''))

/** Applies a plugin's pending migrations, all or none. */
export function migratePlugin(
  db: Db,
  plugin: string,
  list: readonly PluginMigration[],
): Promise<void> {
  return exclusively(db, async (tx) => {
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
  })
}
