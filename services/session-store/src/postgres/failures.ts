import { DroverError, messageOf } from '@drover/contracts/errors'
import pg from 'pg'

/** SQLSTATE classes: connection, rollback, resources, operator intervention, and a standby that is not promoted yet. */
const PASSING = /^(08|40|53|57|25006|25P03)/

/** Whether the same statement may work later. What `pg` throws without a SQLSTATE is a lost connection. */
export function isOutage(error: unknown): boolean {
  if (error instanceof pg.DatabaseError) return PASSING.test(error.code ?? '')
  return (
    error instanceof Error &&
    ('syscall' in error || error instanceof AggregateError || /connect|timeout|pool/i.test(error.message))
  )
}

export function isUniqueViolation(error: unknown): error is pg.DatabaseError {
  return error instanceof pg.DatabaseError && error.code === '23505'
}

/** For `.catch`: an outage becomes UNAVAILABLE, which tells callers to try again. */
export function rethrow(error: unknown): never {
  throw isOutage(error)
    ? new DroverError('UNAVAILABLE', `PostgreSQL is unavailable: ${messageOf(error)}`, { cause: error })
    : error
}
