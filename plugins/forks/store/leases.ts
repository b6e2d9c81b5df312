import { EraseFiles } from '@drover/contracts/erasure'
import { DroverError, hasCode } from '@drover/contracts/errors'
import { FORK_LEASE_MS } from '@drover/contracts/forks'
import type { SessionInfo, SessionRef } from '@drover/contracts/sessions'
import type { Context } from '@drover/plugin'
import { type SessionJob, sql, type Transaction } from '@drover/plugin/store'

const ABANDONED_FORK = 'fork/abandoned'

const leaseOf = ({ tenant, uid }: SessionRef) =>
  sql`session = ${uid} and tenant = ${tenant} and kind = ${ABANDONED_FORK}`

/**
 * `api` copies a fork's files before the fork exists, under a lease. The lease is a job that
 * deletes those files. `api` keeps postponing the job, and the fork's commit removes it. Once the
 * job has started, the fork cannot commit, so safety does not depend on a clock.
 */
export class ForkLeases {
  readonly #ctx: Context

  constructor(ctx: Context) {
    this.#ctx = ctx
    const expire = ({ payload }: SessionJob<SessionInfo[]>) => this.#expire(payload)
    ctx.effect(() => ctx.jobs.handle(ABANDONED_FORK, expire, { total: 4, perTenant: 1 }))
    // Track them from the start, or the first job would find none.
    for (const { service } of Object.values(EraseFiles)) ctx.rpc.replicas(service)
  }

  async acquire(source: SessionInfo, fork: SessionInfo): Promise<void> {
    const { database, jobs } = this.#ctx
    const { rows } = await sql`select from jobs where ${leaseOf(fork)}`.execute(database.db)
    if (rows.length > 0) return
    const { tenant, uid } = fork
    const payload = [fork, source].map((session) => ({ ...session, metadata: undefined }))
    // Renewing sets the time by PostgreSQL's clock, which is the one that makes a job due.
    await database.db.transaction().execute(async (tx) => {
      await jobs.add([{ kind: ABANDONED_FORK, tenant, uid, key: uid, payload }], tx)
      await this.renew(fork, tx)
    })
  }

  async renew(fork: SessionRef, db = this.#ctx.database.db): Promise<void> {
    await sql`
      update jobs set due = now() + make_interval(secs => ${FORK_LEASE_MS / 1000})
      where ${leaseOf(fork)} and attempts = 0`.execute(db)
  }

  /** Call this in the transaction that creates the fork. It throws if the lease has expired. */
  async release(tx: Transaction, fork: SessionRef): Promise<void> {
    const deletion = sql`delete from jobs where ${leaseOf(fork)} and attempts = 0`
    if ((await deletion.execute(tx)).numAffectedRows) return
    throw new DroverError(
      'OVERLOADED',
      "the copying of the fork's files was interrupted. Try again",
    )
  }

  /** The source is checked too: a copy that raced with its erasure may have left files for it. */
  async #expire(sessions: readonly SessionInfo[]): Promise<void> {
    const { persistence, rpc } = this.#ctx
    const once = { retryForMs: 0 }
    for (const session of sessions) {
      if (await persistence.load(session.uid)) continue
      await rpc.call(EraseFiles.api, session, once).catch((error: unknown) => {
        if (!hasCode(error, 'UNAVAILABLE')) throw error
        return rpc.call(EraseFiles['tool-executor'], session, once)
      })
    }
  }
}
