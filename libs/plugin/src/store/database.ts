import type { Kysely, QueryExecutorProvider } from 'kysely'
import type { Persistence } from './persistence.ts'
import type { Tables } from './tables.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    /** PostgreSQL, for a plugin's own tables. In session-store only. */
    database: Database
  }
}

/** The `tx` that `db.transaction().execute((tx) => ...)` passes, whatever its tables. */
export type Transaction = QueryExecutorProvider

/**
 * One step of a plugin's schema: SQL text, which may hold several statements. Never change one that
 * has been applied. Add another instead.
 */
export type Migration = string

/**
 * The store's connection pool, as a [Kysely](https://kysely.dev) query builder.
 *
 * A statement throws UNAVAILABLE if PostgreSQL cannot be reached or a retry may work, and may then
 * still have taken effect. A transaction fails if it waits 500 ms for a lock or is idle for 5 s.
 */
export interface Database {
  /** The query builder for Drover's own tables, and for raw `sql`. */
  db: Kysely<Tables>
  /**
   * Applies those of a plugin's migrations that this database has not had yet, in order and in one
   * transaction. Returns the query builder, typed with the plugin's tables.
   *
   * Await it in `apply`. Replicas that start together take turns, and it waits for PostgreSQL for
   * as long as it takes. It throws INVALID_CONFIG if a migration fails, or if the list does not
   * start with the migrations that the database has had.
   *
   * A table with the columns `tenant text` and `session uuid` loses a session's rows when that
   * session is erased. Give it an index on `session`.
   *
   * @param plugin The name that the applied migrations are recorded under.
   * @example
   * const db = await ctx.database.migrate<{ notes: Note }>('notes', [
   *   'create table notes (tenant text not null, session uuid primary key, text text not null)',
   *   'alter table notes add column pinned boolean not null default false',
   * ])
   */
  migrate<Own>(plugin: string, migrations: readonly Migration[]): Promise<Kysely<Own>>
  /** The built-in `ctx.persistence`. A plugin that replaces the row `persistence` can wrap it. */
  persistence: Persistence
}
