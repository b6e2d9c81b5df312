import type { Context } from '@deepseek-ai/cordis'
import { DroverError } from '@drover/contracts/errors'
import { FORK_LEASE_MS } from '@drover/contracts/files'
import type { SessionInfo, SessionRef } from '@drover/contracts/sessions'
import type { DueJob } from '@drover/plugin/persistence'
import type { Tables } from '@drover/session-store/postgres/tables'
import { type Kysely, type RawBuilder, sql } from 'kysely'
import { fileEraser } from '../../erasure/store/files.ts'

export const ABANDONED_FORK = 'fork/abandoned'

const EXPIRY = sql`now() + make_interval(secs => ${FORK_LEASE_MS / 1000})`

/**
 * `api` copies a fork's files before the fork exists. The lease on them is a job that removes them: `api` keeps putting it
 * off, and the fork's commit deletes it. Once the job has been taken the fork cannot commit, so safety needs no clock.
 */
export class ForkLeases {
  readonly #ctx: Pick<Context, 'database' | 'persistence' | 'host'>
  readonly #eraseFiles: (session: SessionInfo) => Promise<void>

  constructor({ bus, database, persistence, host }: Context) {
    this.#ctx = { database, persistence, host }
    this.#eraseFiles = fileEraser(bus)
  }

  async begin(source: SessionInfo, fork: SessionInfo): Promise<void> {
    const { database, host } = this.#ctx
    const payload = JSON.stringify(
      [fork, source].map((session) => ({ ...session, metadata: undefined })),
    )
    await sql`
      insert into jobs (tenant, session, lane, kind, payload, due)
      select ${fork.tenant}, ${fork.uid}, ${host.lane}, ${ABANDONED_FORK}, ${payload}, ${EXPIRY}
      where not exists (select from jobs where ${leaseOf(fork)})`.execute(database.db)
  }

  async renew(fork: SessionRef): Promise<void> {
    await sql`update jobs set due = ${EXPIRY} where ${leaseOf(fork)} and attempts = 0`.execute(
      this.#ctx.database.db,
    )
  }

  /** Call it in the transaction that makes the fork. */
  async end(tx: Kysely<Tables>, fork: SessionRef): Promise<void> {
    const { numAffectedRows } =
      await sql`delete from jobs where ${leaseOf(fork)} and attempts = 0`.execute(tx)
    if (!numAffectedRows)
      throw new DroverError(
        'OVERLOADED',
        "the copying of the fork's files was interrupted. Try again",
      )
  }

  /** A copy that raced the source's erasure may have left files for the source too. */
  async expire({ payload }: DueJob): Promise<void> {
    for (const session of payload as SessionInfo[])
      if (!(await this.#ctx.persistence.load(session.uid))) await this.#eraseFiles(session)
  }
}

function leaseOf({ tenant, uid }: SessionRef): RawBuilder<boolean> {
  return sql`session = ${uid} and tenant = ${tenant} and kind = ${ABANDONED_FORK}`
}
