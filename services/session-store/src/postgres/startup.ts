import { setTimeout as sleep } from 'node:timers/promises'
import { DroverError, messageOf } from '@drover/contracts/errors'
import { Kysely } from 'kysely'
import type { Logger } from 'pino'
import type { Connections } from './connections.ts'
import { type Borrowed, dialectOf } from './dialect.ts'
import { isTimeout, Outage, Rejection } from './failures.ts'
import { isBlocked, migrate } from './migrate.ts'
import type { Tables } from './tables.ts'

const RETRY_MS = 200
const REPORT_MS = 10_000

/** A migration takes as long as its tables are large, so it has no deadline. A silent connection still ends it. */
async function migrateOnce(connections: Connections, log: Logger): Promise<void> {
  const connection = await connections.openIndependent()
  const borrowed: Borrowed = { query: (statement) => connection.query(statement), release() {} }
  const settings = { statement_timeout: 0, idle_in_transaction_session_timeout: 5000 }
  const db = new Kysely<Tables>({ dialect: dialectOf(async () => borrowed, settings) })
  const reporting = setInterval(() => log.warn('still migrating PostgreSQL, or waiting for a lock that it needs'), REPORT_MS)
  try {
    await migrate(db)
  } finally {
    clearInterval(reporting)
    connection.close()
  }
}

/** Brings the tables up to date, and waits for PostgreSQL for as long as it takes. */
export async function awaitMigrated(connections: Connections, log: Logger, signal: AbortSignal): Promise<void> {
  for (let reportAt = 0; ; await sleep(RETRY_MS, undefined, { signal })) {
    try {
      return await migrateOnce(connections, log)
    } catch (error) {
      const cause = error instanceof Outage ? error.cause : error
      const mayPass = error instanceof Outage ? !(error instanceof Rejection) : isTimeout(error) || isBlocked(error)
      if (!mayPass) throw new DroverError('INVALID_CONFIG', `PostgreSQL: ${messageOf(cause)}`, { cause })
      if (Date.now() < reportAt) continue
      reportAt = Date.now() + REPORT_MS
      log.warn(`waiting for PostgreSQL: ${messageOf(cause)}`)
    }
  }
}
