import type pg from 'pg'

/** Runs one statement, in a transaction of its own. */
export interface Queryable {
  query<Row extends pg.QueryResultRow>(statement: pg.QueryConfig): Promise<pg.QueryResult<Row>>
}
