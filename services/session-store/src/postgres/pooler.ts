import { hash } from 'node:crypto'
import { FORMAT } from '@drover/contracts/format'
import pg from 'pg'
import { beginsTransaction } from './dialect.ts'
import { isStalePreparation, Outage } from './failures.ts'

/** Values of PostgreSQL's run-time parameters, by name. */
export type Settings = Readonly<Record<string, string | number>>

type Scope = 'session' | 'transaction'

type Callback<Row extends pg.QueryResultRow> = (
  error: Error | undefined,
  result: pg.QueryResult<Row>,
) => void

/** Identifies a server, until it restarts. */
export const SERVER = 'extract(epoch from pg_postmaster_start_time())'
const OTHER_SERVER = 'the pooler now leads to another server, or to one that has restarted'

/**
 * PgBouncer 1.26 sets `default_transaction_read_only` to the value that it first saw, which would
 * let a store write to a primary that has been demoted since. This gives the server's own value.
 */
export const resetReadOnly = (scope: Scope): string =>
  `set_config('default_transaction_read_only', null, ${scope === 'transaction'})::boolean`

/** An SQL expression that applies the settings, and is never null. */
export function applying(settings: Settings, scope: Scope): string {
  const calls = Object.entries(settings).map(
    ([name, value]) => `set_config('${name}', '${value}', ${scope === 'transaction'})`,
  )
  return `concat(${calls.join(', ')})`
}

/**
 * A pooler keeps its connections to a former primary that is still up. This ends those that Drover
 * has used, so that the pooler opens new ones. The statement's own connection goes last.
 */
export const LEAVE_READ_ONLY_SERVER = `
  select pg_terminate_backend(pid) from (
    select pid from pg_stat_activity
    where current_setting('transaction_read_only')::boolean
      and datname = current_database() and usename = session_user
      and application_name = current_setting('application_name')
      and (state = 'idle' or pid = pg_backend_pid())
    order by pid = pg_backend_pid()) backends`

const sharedNames = new Map<string, { name: string; text: string }>()

/**
 * Stores of several versions may find each other's prepared statements, so a statement is named
 * for its text. The text includes the format, because the format is checked when it is planned.
 */
function shared(original: string): { name: string; text: string } {
  const known = sharedNames.get(original)
  if (known) return known
  const text = `${original}\n-- format ${FORMAT}`
  const named = { name: `drover-${hash('sha256', text).slice(0, 32)}`, text }
  sharedNames.set(original, named)
  return named
}

/**
 * Stands in for a session of one's own behind a pooler, which may give each transaction another
 * server connection.
 *
 * Each transaction starts with a prelude, which is sent with its first statement and so costs no
 * round trip. The prelude applies the settings to that transaction alone. It fails if the server
 * has changed, because a pooler hides a failover from a client that was idle.
 */
export class PooledSession {
  readonly #client: pg.Client
  readonly #prelude: string
  /** The statements that are worth trying by name alone. */
  readonly #prepared = new Set<string>()
  /** The text that was sent last, as the server's list of running statements shows it. */
  text = ''

  constructor(client: pg.Client, settings: Settings, server: string) {
    this.#client = client
    // Plain SQL cannot raise an error, but a failed cast quotes its input.
    this.#prelude = `select where ${applying(settings, 'transaction')} is null
      or case when ${resetReadOnly('transaction')} then ${applying({ transaction_read_only: 'on' }, 'transaction')} is null end
      or (case ${SERVER} when ${server} then 'false' else '${OTHER_SERVER}' end)::boolean`
  }

  query<Row extends pg.QueryResultRow>(original: pg.QueryConfig, callback: Callback<Row>): void {
    const statement = original.name ? { ...original, ...shared(original.text) } : original
    const { name } = statement
    let sent = { byName: false, afterPrelude: false }

    const query = new pg.Query<Row>({ ...statement }, (error, result) => {
      if (!error) {
        if (name) this.#prepared.add(name)
        return callback(undefined, sent.afterPrelude ? withoutPrelude(result) : result)
      }
      if (name) this.#prepared.delete(name)
      // Nothing has run, so it is prepared again. A pooler that keeps prepared statements itself
      // may answer that with its stale copy, and then the statement goes without a name.
      if (name && sent.afterPrelude && isStalePreparation(error))
        return this.query(sent.byName ? original : { ...original, name: undefined }, callback)
      callback(error.message.includes(OTHER_SERVER) ? new Outage(OTHER_SERVER) : error, result)
    })

    // Only when `pg` submits a query has the previous one told whether a transaction is open.
    const submit = query.submit.bind(query)
    query.submit = (wire) => {
      const isFirst = this.#client.getTransactionStatus() === 'I'
      const isSimple = !name && !statement.values?.length
      const begins = beginsTransaction(statement.text)
      sent = {
        byName: isFirst && !!name && this.#prepared.has(name),
        afterPrelude: isFirst && !begins,
      }
      this.text = statement.text
      if (isSimple) {
        if (isFirst)
          this.text = begins ? `${this.text}; ${this.#prelude}` : `${this.#prelude}; ${this.text}`
        return wire.query(this.text)
      }
      wire.stream.cork()
      if (isFirst) {
        wire.parse({ name: '', text: this.#prelude, types: [] }, true)
        wire.bind({}, true)
        wire.execute({}, true)
      }
      if (name && !sent.byName) unprepare(wire, name)
      submit(wire)
      wire.stream.uncork()
    }
    this.#client.query(query)
  }
}

/** Makes `pg` prepare a statement again, whether or not the server connection has it. */
function unprepare(wire: pg.Connection, name: string): void {
  const { parsedStatements } = wire as pg.Connection & { parsedStatements: Record<string, string> }
  delete parsedStatements[name]
  wire.close({ type: 'S', name }, true)
}

/** `pg` gives a list of results if a query has several statements. */
function withoutPrelude<Result>(results: Result): Result {
  const own = (results as Result[]).slice(1)
  return (own.length === 1 ? own[0] : own) as Result
}
