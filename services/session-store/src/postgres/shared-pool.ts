import { DroverError, messageOf } from '@drover/contracts/errors'
import type { Release } from '@drover/kernel/fair-semaphore'
import type { Tables } from '@drover/plugin/store'
import { Locked, type Requester, requester } from '@drover/runtime/store-handler'
import { Kysely } from 'kysely'
import type { Connections } from './connections.ts'
import { type Borrowed, dialectOf } from './dialect.ts'
import { isLockTimeout, Outage } from './failures.ts'
import type { Health } from './health.ts'
import { Pool } from './pool.ts'
import { ReadShares } from './read-shares.ts'
import type { Warn } from './warnings.ts'

interface SharedPoolOptions {
  connections: Connections
  health: Health
  warn: Warn
  size: number
  timeoutMs: number
}

/** Multiplies the statement timeout in transactions, which do bulk work such as an import. */
const BULK_FACTOR = 10

const TRANSACTION_SETTINGS = {
  // A frozen replica must not keep its locks.
  idle_in_transaction_session_timeout: 5000,
  // A long wait for one row would hold a connection, and every row that is already locked.
  lock_timeout: 500,
}

/**
 * The query builder for everything except commits and lookups by key. A statement counts against
 * the share of the tenant whose request is being served, if there is one.
 */
export function sharedPool({
  connections,
  health,
  warn,
  size,
  timeoutMs,
}: SharedPoolOptions): Kysely<Tables> {
  const open = () => connections.open({ enable_bitmapscan: 'off', jit: 'off' })
  const pool = new Pool({ size, open, admit: () => health.assertWell() })
  const shares = new ReadShares(size)

  /** A tenant's turns have their own share, so that its callers' slow reads do not block them. */
  const userOf = ({ tenant, viaApi }: Requester): string => (viaApi ? tenant : `${tenant} turns`)

  async function awaitShare(origin: Requester): Promise<Release> {
    const release = await shares.acquire(userOf(origin), timeoutMs)
    if (release) return release
    const message = `too many slow reads: none of this tenant's connections to PostgreSQL came free in ${timeoutMs} ms`
    warn(message, { tenant: origin.tenant })
    throw new DroverError(origin.viaApi ? 'OVERLOADED' : 'UNAVAILABLE', message)
  }

  function fail(cause: unknown): never {
    const error = isLockTimeout(cause)
      ? new Locked(`another transaction holds a lock in PostgreSQL: ${messageOf(cause)}`)
      : cause
    if (error instanceof Locked || (error instanceof Outage && !health.problem)) warn(error.message)
    throw error
  }

  async function borrow(): Promise<Borrowed> {
    const origin = requester.getStore()
    const releaseShare = origin && (await awaitShare(origin))
    const { connection, release } = await pool
      .lease(origin ? userOf(origin) : '')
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
            // The transaction ended with its connection. Kysely would throw this error and hide the
            // original one.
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
