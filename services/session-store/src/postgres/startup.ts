import { setTimeout as sleep } from 'node:timers/promises'
import { DroverError, messageOf } from '@drover/contracts/errors'
import type { Tables } from '@drover/plugin/store'
import type { Kysely } from 'kysely'
import type { Logger } from 'pino'
import type { Connections } from './connections.ts'
import { builderOn } from './dialect.ts'
import { isBlocked, isTimeout, Outage, Rejection } from './failures.ts'

type Migrate<Result> = (db: Kysely<Tables>) => Promise<Result>

interface StartupOptions {
  connections: Connections
  log: Logger
  signal: AbortSignal
}

const RETRY_MS = 200
const REPORT_MS = 10_000

/**
 * A migration has no timeout, because its time grows with its tables. It still fails if its
 * connection stops answering.
 */
async function migrateOnce<Result>(
  { connections, log }: StartupOptions,
  migrate: Migrate<Result>,
): Promise<Result> {
  const connection = await connections.openIndependent()
  const settings = { statement_timeout: 0, idle_in_transaction_session_timeout: 5000 }
  const db = builderOn(connection, settings)
  const reporting = setInterval(
    () => log.warn('still migrating PostgreSQL, or waiting for a lock that it needs'),
    REPORT_MS,
  )
  try {
    return await migrate(db)
  } finally {
    clearInterval(reporting)
    connection.close()
  }
}

/**
 * Runs `migrate` until it succeeds, and waits for PostgreSQL for as long as it takes. An error that
 * a retry cannot fix is thrown as INVALID_CONFIG, with `subject` before its message.
 */
export async function awaitMigrated<Result>(
  options: StartupOptions,
  subject: string,
  migrate: Migrate<Result>,
): Promise<Result> {
  const { log, signal } = options
  for (let reportAt = 0; ; await sleep(RETRY_MS, undefined, { signal })) {
    try {
      return await migrateOnce(options, migrate)
    } catch (error) {
      const cause = error instanceof Outage ? error.cause : error
      const isTemporary =
        error instanceof Outage
          ? !(error instanceof Rejection)
          : isTimeout(error) || isBlocked(error)
      if (!isTemporary)
        throw new DroverError('INVALID_CONFIG', `${subject}: ${messageOf(cause)}`, { cause })
      if (Date.now() < reportAt) continue
      reportAt = Date.now() + REPORT_MS
      log.warn(`waiting for PostgreSQL: ${messageOf(cause)}`)
    }
  }
}
