import { DroverError, messageOf } from '@drover/contracts/errors'
import pg from 'pg'

/** SQLSTATEs for a broken connection, or a server that is stopping, starting or read-only. */
const DISCONNECTED = /^(08|57P|25006|25P03)/
/** A deadlock, or a server that is short of disk, memory or connections. */
const TRANSIENT = /^(40|53[0-3])/

const sqlState = (error: unknown): string => (error instanceof pg.DatabaseError && error.code) || ''

export function isDisconnection(error: unknown): boolean {
  // A protocol violation that leaves the connection open is caused by the statement itself, for
  // example by too many parameters.
  if (error instanceof pg.DatabaseError && error.code === '08P01') return error.severity !== 'ERROR'
  return DISCONNECTED.test(sqlState(error))
}

export const isTransient = (error: unknown): boolean => TRANSIENT.test(sqlState(error))
export const isDiskFull = (error: unknown): boolean => sqlState(error) === '53100'
export const isReadOnly = (error: unknown): boolean => sqlState(error) === '25006'
/** A prepared statement does not exist, or was prepared before its table changed. */
export const isStalePreparation = (error: unknown): boolean => /^(26|0A)000/.test(sqlState(error))
export const isLockTimeout = (error: unknown): boolean => sqlState(error) === '55P03'
/** A migration could not lock a table that was in use, such as by a backup. It can be retried. */
export const isBlocked = (error: unknown): boolean =>
  isLockTimeout(error) || sqlState(error) === '40P01'

/** A statement was cancelled at the store's own timeout, and rolled back. */
export class Overdue extends Error {}

/** Whether a statement was cancelled: by the store, by `statement_timeout` or by an operator. */
export const isTimeout = (error: unknown): boolean =>
  error instanceof Overdue || sqlState(error) === '57014'

export function isUniqueViolation(error: unknown): error is pg.DatabaseError {
  return sqlState(error) === '23505'
}

/** PostgreSQL is unavailable. The statement may work later, and may also have taken effect. */
export class Outage extends DroverError {
  constructor(cause: unknown) {
    super('UNAVAILABLE', `PostgreSQL is unavailable: ${messageOf(cause)}`, { cause })
  }
}

/** A connection stopped answering, but did not close. */
export class Silence extends Outage {}

/** A connection was refused for a lasting reason, such as a wrong password or certificate. */
export class Rejection extends Outage {}
