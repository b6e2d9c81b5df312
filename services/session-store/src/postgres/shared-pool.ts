import { DroverError, messageOf } from '@drover/contracts/errors'
import type { Release } from '@drover/kernel/fair-semaphore'
import { Locked, type Requester, requester } from '@drover/runtime/store-handler'
import { Kysely } from 'kysely'
import type { Connections } from './connections.ts'
import { type Borrowed, dialectOf } from './dialect.ts'
import { isLockTimeout, Outage } from './failures.ts'
import type { Health } from './health.ts'
import { Pool } from './pool.ts'
import { ReadShares } from './read-shares.ts'
import type { Tables } from './tables.ts'
import type { Warn } from './warnings.ts'

interface SharedPoolOptions {
  connections: Connections
  health: Health
  warn: Warn
  size: number
  timeoutMs: number
}

/** Bulk work, such as an import or a fork, runs in transactions, whose statements get this many times as long. */
const BULK_FACTOR = 10

const TRANSACTION_SETTINGS = {
  // A frozen replica must not keep its locks.
  idle_in_transaction_session_timeout: 5000,
  // Waiting for one row would keep a connection, and the rows locked so far, from everyone else.
  lock_timeout: 500,
}

/** Kysely for all but commits and lookups. A statement counts against the tenant whose request is being served, if any. */
export function sharedPool({
  connections,
  health,
  warn,
  size,
  timeoutMs,
}: SharedPoolOptions): Kysely<Tables> {
  const open = () => connections.open('set enable_bitmapscan = off; set jit = off')
  const pool = new Pool({ size, open, admit: () => health.assertWell() })
  const shares = new ReadShares(size)

  /** A tenant's turns have a share of their own, so that its callers' slow reads do not stop them. */
  const userOf = ({ tenant, viaApi }: Requester): string => (viaApi ? tenant : `${tenant} turns`)

  async function awaitShare(asker: Requester): Promise<Release> {
    const release = await shares.acquire(userOf(asker), timeoutMs)
    if (release) return release
    const message = `too many slow reads: none of this tenant's connections to PostgreSQL came free in ${timeoutMs} ms`
    warn(message, { tenant: asker.tenant })
    throw new DroverError(asker.viaApi ? 'OVERLOADED' : 'UNAVAILABLE', message)
  }

  function fail(cause: unknown): never {
    const error = isLockTimeout(cause)
      ? new Locked(`another transaction holds a lock in PostgreSQL: ${messageOf(cause)}`)
      : cause
    if (error instanceof Locked || (error instanceof Outage && !health.problem)) warn(error.message)
    throw error
  }

  async function borrow(): Promise<Borrowed> {
    const asker = requester.getStore()
    const releaseShare = asker && (await awaitShare(asker))
    const { connection, release } = await pool
      .lease(asker ? userOf(asker) : '')
      .catch((error: unknown) => {
        releaseShare?.()
        return fail(error)
      })
    return {
      query: (statement, inTransaction) =>
        health
          .retryTimeouts(
            () => connection.query(statement, inTransaction ? BULK_FACTOR * timeoutMs : timeoutMs),
            !inTransaction,
          )
          .catch((error: unknown) => {
            // The transaction went with its connection. Kysely would report this in place of the cause.
            if (statement.text === 'rollback' && connection.closed) return { rows: [] }
            return fail(error)
          }),
      release() {
        release()
        releaseShare?.()
      },
    }
  }

  return new Kysely<Tables>({ dialect: dialectOf(borrow, TRANSACTION_SETTINGS) })
}
