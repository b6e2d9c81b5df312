import { setTimeout as sleep } from 'node:timers/promises'
import { every, type PeriodicTask } from '@drover/bus/every'
import { DroverError, messageOf } from '@drover/contracts/errors'
import type { Logger } from 'pino'
import { EMPTY_COMMIT } from './commit-statement.ts'
import type { Activity, Connection } from './connection.ts'
import type { Connections } from './connections.ts'
import { isTimeout, Outage, Overdue } from './failures.ts'

const CHECK_MS = 500
/** A commit that waits for the disk or a replica in this many checks in a row is stuck. */
const STUCK_CHECKS = 6
/** After a real commit has failed, the store stays unready this long, even if the check passes. */
const PENALTY_MS = 2000
/** A statement that times out is tried at least twice, and for at least this long. */
const RETRY_FOR_MS = 2000

/**
 * Lists the stores' slow statements. With `track_activities` off they have no text, and then any
 * busy backend matches every statement.
 */
const ACTIVITY = `
  select pid || ' ' || coalesce(query_start::text, '') as id,
    case when state = 'active' then query else '' end as query,
    coalesce(lower(wait_event) in ('syncrep', 'walwrite', 'walsync'), false) as committing,
    wait_event = 'SyncRep' as replicating
  from pg_stat_activity
  where datname = current_database() and usename = session_user
    and application_name = current_setting('application_name') and pid <> pg_backend_pid()
    and coalesce(state, '') not like 'idle%' and wait_event_type is distinct from 'Client'
    and coalesce(query_start, backend_start, '-infinity') < now() - interval '${CHECK_MS} ms'`

type ActivityRow = Activity & { id: string; replicating: boolean }

/** Checks that the store can commit, on a connection that nothing else uses. */
export class Health {
  /** Why the store cannot commit, if it cannot. */
  problem: string | undefined = 'PostgreSQL has not answered yet'
  readonly #connections: Connections
  readonly #onChange: () => void
  readonly #log: Logger
  readonly #checks: PeriodicTask
  #connection: Connection | undefined
  #migrated = false
  #penaltyUntil = 0
  /** For how many checks each commit has been waiting. */
  #waits = new Map<string, number>()
  #nextCheck = Promise.withResolvers<void>()

  constructor(connections: Connections, log: Logger, onChange: () => void) {
    this.#connections = connections
    this.#onChange = onChange
    this.#log = log
    this.#checks = every(CHECK_MS, 'the check of PostgreSQL', log, async () => {
      const { resolve } = this.#nextCheck
      this.#nextCheck = Promise.withResolvers()
      const problem = await this.#check()
      if (this.#migrated && (problem || Date.now() >= this.#penaltyUntil)) this.#report(problem)
      resolve()
    })
  }

  /** Starts the commit checks. Until then, the checks only track the migration's progress. */
  migrated(): void {
    this.#migrated = true
    this.problem = undefined
  }

  /** Work fails at once during an outage, so that it does not pile up behind the server. */
  assertWell(): void {
    if (this.problem) throw new DroverError('UNAVAILABLE', this.problem)
  }

  commitFailed(cause: Outage): void {
    this.#penaltyUntil = Date.now() + PENALTY_MS
    this.#report(cause.message)
  }

  /** Throws UNAVAILABLE if a check that starts after this call fails. */
  async confirm(): Promise<void> {
    const { promise } = this.#nextCheck
    this.#checks.runNow()
    await promise
    this.assertWell()
  }

  /**
   * Retries a statement that timed out. If the health check fails too, it throws UNAVAILABLE.
   * Otherwise the statement itself is too slow, and in the end it throws INTERNAL.
   */
  async retryTimeouts<Result>(run: () => Promise<Result>, canRetry = true): Promise<Result> {
    const startedAt = Date.now()
    for (let tries = 1; ; tries++) {
      try {
        return await run()
      } catch (cause) {
        if (!isTimeout(cause)) throw cause
        await this.confirm()
        if (
          !canRetry ||
          cause instanceof Overdue ||
          (tries > 1 && Date.now() - startedAt > RETRY_FOR_MS)
        )
          throw new DroverError(
            'INTERNAL',
            `a statement timed out, though PostgreSQL is up: ${messageOf(cause)}`,
            { cause },
          )
        await sleep(100 * tries)
      }
    }
  }

  stop(): void {
    this.#migrated = false
    void this.#checks.stop().then(this.#nextCheck.resolve)
  }

  async #check(): Promise<string | undefined> {
    try {
      if (!this.#connection || this.#connection.closed)
        this.#connection = await this.#connections.open({ jit: 'off' })
      const { rows } = await this.#connection.query<ActivityRow>({ text: ACTIVITY })
      this.#connections.observe(rows)
      if (this.#migrated)
        await this.#connection.query({ text: `set local lock_timeout = 1000; ${EMPTY_COMMIT}` })
      return this.#stuckCommit(rows)
    } catch (error) {
      if (!(error instanceof Outage)) return `PostgreSQL does not take commits: ${messageOf(error)}`
      // After a failover, only new connections reach the new primary.
      if (this.#migrated) this.#connections.closeAll(error)
      return error.message
    }
  }

  #stuckCommit(rows: readonly ActivityRow[]): string | undefined {
    const waiting = rows.filter(({ committing }) => committing)
    this.#waits = new Map(waiting.map(({ id }) => [id, (this.#waits.get(id) ?? 0) + 1]))
    const stuck = waiting.find(({ id }) => (this.#waits.get(id) ?? 0) >= STUCK_CHECKS)
    return (
      stuck &&
      `PostgreSQL does not finish commits: they wait for ${stuck.replicating ? 'a synchronous replica' : 'its disk'}`
    )
  }

  #report(problem: string | undefined): void {
    if (problem === this.problem) return
    this.problem = problem
    if (problem)
      this.#log.warn(
        `this store cannot commit, and leaves its sessions to other stores: ${problem}`,
      )
    else this.#log.info('this store can commit again')
    this.#onChange()
  }
}
