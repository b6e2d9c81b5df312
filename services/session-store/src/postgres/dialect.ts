import { PostgresDialect, type PostgresPoolClient } from 'kysely'
import type pg from 'pg'

/** A connection, for one statement or one transaction. */
export interface Borrowed {
  query(statement: pg.QueryConfig, inTransaction: boolean): Promise<unknown>
  release(): void
}

/**
 * A Kysely dialect that uses the store's own connections. Each transaction gets `settings`, in the
 * same round trip as its `begin`.
 */
export function dialectOf(
  borrow: () => Promise<Borrowed>,
  settings: Record<string, number>,
): PostgresDialect {
  const setLocal = Object.entries(settings)
    .map(([name, value]) => `; set local ${name} = ${value}`)
    .join('')

  async function connect(): Promise<PostgresPoolClient> {
    const { query, release } = await borrow()
    let inTransaction = false
    const run = (text: string, values: unknown[]): Promise<unknown> => {
      const begins = text === 'begin' || text.startsWith('start transaction')
      inTransaction ||= begins
      return query({ text: begins ? text + setLocal : text, values }, inTransaction)
    }
    // The type's other overload is for cursors, which the store does not use.
    return { query: run as PostgresPoolClient['query'], release }
  }

  return new PostgresDialect({ pool: { connect, end: async () => {}, options: {} } })
}
