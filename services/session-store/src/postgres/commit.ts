import { setTimeout as sleep } from 'node:timers/promises'
import { LIMITS } from '@drover/contracts/limits'
import { batched } from '@drover/kernel/batch'
import { FairSemaphore } from '@drover/kernel/fair-semaphore'
import type { SessionWrite } from '@drover/plugin/store'
import { Locked } from '@drover/runtime/store-handler'
import { LRUCache } from 'lru-cache'
import pg from 'pg'
import { commitStatement } from './commit-statement.ts'
import {
  isDiskFull,
  isLockTimeout,
  isTimeout,
  isUniqueViolation,
  Outage,
  Silence,
} from './failures.ts'
import type { Health } from './health.ts'
import type { Pool } from './pool.ts'
import type { Warn } from './warnings.ts'

export interface CommitOptions {
  pool: Pool
  health: Health
  warn: Warn
  timeoutMs: number
}

type Outcome = boolean | 'locked'

export const ALONE_CONNECTIONS = 3
/**
 * A batch that runs for this long is cancelled and split, so that one slow write does not hold up
 * the rest.
 */
const BATCH_TIMEOUT_MS = 3000
/**
 * The delays between attempts to write a locked row. The store's own locks are released before the
 * last.
 */
const LOCK_RETRY_MS = [20, 80, 300]
/** After it finds a locked row, the store skips locked rows for this long instead of waiting. */
const LOCK_MEMORY_MS = 5000
/** The store's periodic tasks skip a locked session for this long. */
const LOCK_REST_MS = 1000

/**
 * Group commit: one prepared statement, and so one round trip and one fsync, for the writes of many
 * sessions.
 */
export class GroupCommit {
  readonly #options: CommitOptions
  readonly #enqueue = batched((writes: SessionWrite[]) => this.#runBatch(writes), bytesOf)
  /**
   * Large or failing writes run on their own. This limit leaves connections free for the batches.
   */
  readonly #alone = new FairSemaphore(ALONE_CONNECTIONS, { perTenant: 1 })
  /** The sessions whose rows stayed locked, and when each was last tried. */
  readonly #locked = new LRUCache<string, number>({ ttl: LOCK_MEMORY_MS, ttlAutopurge: true })
  #skipLockedUntil = 0

  constructor(options: CommitOptions) {
    this.#options = options
  }

  /**
   * A write never waits long for a lock, because the store's periodic tasks wait for their writes.
   * It throws `Locked`, and the caller tries again.
   */
  async commit(write: SessionWrite): Promise<boolean> {
    const { uid, tenant, id } = write.record.info
    for (let tries = 0; ; tries++) {
      const outcome = await (bytesOf(write) > LIMITS.inlineBytes
        ? this.#runAlone(write)
        : this.#enqueue(write))
      if (outcome !== 'locked') {
        this.#locked.delete(uid)
        return outcome
      }
      const pause = LOCK_RETRY_MS[tries]
      if (pause === undefined || this.#locked.has(uid)) break
      await sleep(pause)
    }
    this.#locked.set(uid, Date.now())
    this.#skipLockedUntil = Date.now() + LOCK_MEMORY_MS
    this.#options.warn(
      'a session waits for its row in PostgreSQL, which another transaction has locked',
      { tenant, session: id },
    )
    throw new Locked(`the session "${id}" is locked by another transaction in PostgreSQL`)
  }

  /** The sessions that a write has just found locked. */
  lockedSessions(): Set<string> {
    return new Set(
      this.#locked.entries().flatMap(([uid, at]) => (Date.now() - at < LOCK_REST_MS ? [uid] : [])),
    )
  }

  async #runBatch(writes: SessionWrite[]): Promise<(Outcome | Promise<Outcome>)[]> {
    const skipLocked = Date.now() < this.#skipLockedUntil
    try {
      return await this.#run('commits', writes, BATCH_TIMEOUT_MS, skipLocked)
    } catch (error) {
      if (!(error instanceof pg.DatabaseError) && !isTimeout(error)) throw error
      if (isLockTimeout(error) && !skipLocked) {
        this.#skipLockedUntil = Date.now() + LOCK_MEMORY_MS
        return this.#runBatch(writes)
      }
      if (writes.length === 1 && !isTimeout(error)) return [outcomeOf(error)]
      if (isTimeout(error)) await this.#options.health.confirm()
      // The statement was rolled back. Retry each write alone, so that one session's error does not
      // fail the others.
      return writes.map((write) => this.#runAlone(write))
    }
  }

  #runAlone(write: SessionWrite): Promise<Outcome> {
    const { health, timeoutMs } = this.#options
    const { tenant } = write.record.info
    const run = () =>
      this.#alone.run(tenant, () => this.#run(`commits of ${tenant}`, [write], timeoutMs, true))
    return health.retryTimeouts(run).then(([outcome = false]) => outcome, outcomeOf)
  }

  async #run(
    user: string,
    writes: SessionWrite[],
    timeoutMs: number,
    skipLocked: boolean,
  ): Promise<Outcome[]> {
    const { pool, health, warn } = this.#options
    try {
      const { rows } = await pool.query<(string | null)[]>(
        user,
        commitStatement(writes, { skipLocked }),
        timeoutMs,
      )
      const [written = [], locked = []] = (rows[0] ?? []).map((uids) => uids?.split(' '))
      if (written.length === writes.length) return writes.map(() => true)
      return writes.map(({ record: { info } }) =>
        locked.includes(info.uid) ? 'locked' : written.includes(info.uid),
      )
    } catch (error) {
      if (!(error instanceof Outage)) throw error
      if (error instanceof Silence || isDiskFull(error.cause)) health.commitFailed(error)
      else if (!health.problem) warn(`a commit failed, and will be tried again: ${error.message}`)
      throw error
    }
  }
}

function bytesOf({ events }: SessionWrite): number {
  return events.reduce((sum, { data }) => sum + data.length, 0)
}

/** Turns the expected errors of a single write into its outcome, and throws any other. */
function outcomeOf(error: unknown): Outcome {
  if (isLockTimeout(error)) return 'locked'
  if (isUniqueViolation(error) && error.table === 'receipts') return false
  throw error
}
