import type { Tables } from '@drover/plugin/store'
import { Kysely, PostgresDialect, type PostgresPoolClient } from 'kysely'
import type pg from 'pg'
import type { Queryable } from './queryable.ts'

/** A connection, for one statement or one transaction. */
export interface Borrowed {
  query(statement: pg.QueryConfig, inTransaction: boolean): Promise<unknown>
  release(): void
}

export const beginsTransaction = (text: string): boolean =>
  /^(begin|start transaction)\b/.test(text)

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
      const begins = beginsTransaction(text)
      inTransaction ||= begins
      return query({ text: begins ? text + setLocal : text, values }, inTransaction)
    }
    // The type's other overload is for cursors, which the store does not use.
    return { query: run as PostgresPoolClient['query'], release }
  }

  return new PostgresDialect({ pool: { connect, end: async () => {}, options: {} } })
}

/** A query builder that runs everything on one connection. */
export function builderOn(
  connection: Queryable,
  settings: Record<string, number> = {},
): Kysely<Tables> {
  const borrowed: Borrowed = { query: (statement) => connection.query(statement), release() {} }
  return new Kysely<Tables>({ dialect: dialectOf(async () => borrowed, settings) })
}
