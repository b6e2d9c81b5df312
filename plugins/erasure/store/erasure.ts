import type { Context } from '@deepseek-ai/cordis'
import { EraseOwner, EraseSession } from '@drover/contracts/erasure'
import type { SessionRecord } from '@drover/plugin/persistence'
import { serve } from '@drover/runtime/serve'
import { recordOf } from '@drover/session-store/postgres/rows'
import { type RawBuilder, sql } from 'kysely'
import { FINISHED } from '../../nats-api/store/replies.ts'
import { type Batch, jobFor, STAGES } from './batch.ts'
import { handleCleanUp } from './clean-up.ts'
import { endOfReplies } from './streams.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    erasure: Erasure
  }
}

/** Sessions in one transaction, and so in one batch of clean-up. */
export const BATCH_SIZE = 500

interface EraseOptions {
  /** Spares a session that has been used since this time. */
  idleSince?: Date
  /** Counts what open turns have used for the tenant alone. */
  forgetOwner?: boolean
}

/** A job outlives its session, so it keeps nothing that the user wrote. */
function withoutContent(
  { info, ledger, ...record }: SessionRecord,
  { forgetOwner }: EraseOptions,
): SessionRecord {
  return {
    ...record,
    info: { ...info, metadata: undefined, owner: forgetOwner ? undefined : info.owner },
    title: '',
    ledger: { ...ledger, calls: ledger.calls.map((call) => ({ ...call, answer: undefined })) },
  }
}

/**
 * Erases sessions by deleting their rows in `sessions`. Every read and write depends on that row, so a session is then
 * gone for all callers and its names are free, whatever the size of its log. Jobs that commit with the delete do the rest.
 */
export class Erasure {
  readonly #ctx: Pick<Context, 'bus' | 'database' | 'dispatcher' | 'jobs'>

  constructor({ bus, database, dispatcher, jobs }: Context) {
    this.#ctx = { bus, database, dispatcher, jobs }
  }

  /** Erases up to `BATCH_SIZE` sessions of a tenant, and then their descendants. */
  async erase(tenant: string, uids: readonly string[], options: EraseOptions = {}): Promise<void> {
    const erased = await this.#remove(tenant, uids, options)
    for (const record of erased) this.#ctx.dispatcher.dismiss(record)
    this.#ctx.jobs.kick()
    // A repeat finds the parents gone, and still has to erase the children that the first try left.
    const parents = options.idleSince ? erased.map(({ info }) => info.uid) : uids
    await this.eraseChildren(tenant, parents, { forgetOwner: options.forgetOwner })
  }

  eraseChildren(
    tenant: string,
    parents: readonly string[],
    options: EraseOptions = {},
  ): Promise<void> {
    const children = sql`
      select child.uid from unnest(${parents}::uuid[]) as parent(uid), lateral (
        select uid from sessions where parent_of(origin) = parent.uid and tenant = ${tenant} offset 0) child`
    return this.#eraseAll(tenant, children, options)
  }

  eraseOwner(tenant: string, owner: string): Promise<void> {
    const owned = sql`select uid from sessions where tenant = ${tenant} and owner = ${owner} order by uid`
    return this.#eraseAll(tenant, owned, { forgetOwner: true })
  }

  async #eraseAll(
    tenant: string,
    selection: RawBuilder<unknown>,
    options: EraseOptions,
  ): Promise<void> {
    for (;;) {
      const { rows } = await sql<{ uid: string }>`${selection} limit ${BATCH_SIZE}`.execute(
        this.#ctx.database.db,
      )
      const uids = rows.map(({ uid }) => uid)
      if (uids.length === 0) return
      await this.erase(tenant, uids, options)
    }
  }

  async #remove(
    tenant: string,
    uids: readonly string[],
    options: EraseOptions,
  ): Promise<SessionRecord[]> {
    const { bus, database, jobs } = this.#ctx
    const replies = await endOfReplies(bus)
    return database.db.transaction().execute(async (tx) => {
      let doomed = tx
        .selectFrom('sessions')
        .select('uid')
        .where(sql<boolean>`uid = any(${uids}::uuid[])`)
        .where('tenant', '=', tenant)
      if (options.idleSince)
        doomed = doomed.where('state', '=', 'idle').where('updated_at', '<=', options.idleSince)
      // Commits lock rows in this order too, so the two cannot deadlock.
      const locked = sql<boolean>`uid = any(array(${doomed.orderBy('uid').forUpdate()}))`
      const records = (await tx.deleteFrom('sessions').where(locked).returningAll().execute()).map(
        recordOf,
      )
      const pending = await tx
        .selectFrom('jobs')
        .select(['session', 'payload'])
        .where(sql<boolean>`session = any(${uids}::uuid[])`)
        .where('kind', '=', FINISHED)
        .execute()
      const outcomes = Map.groupBy(pending, ({ session }) => session)
      const sessions = records.map((record) => ({
        record: withoutContent(record, options),
        unanswered:
          outcomes.get(record.info.uid)?.map(({ payload }): string => JSON.parse(payload)) ?? [],
        types: [],
        runs: [],
      }))
      const batch: Batch = { sessions, erasedAt: Date.now(), replies }
      await jobs.add([...jobFor(STAGES.stop, batch), ...jobFor(STAGES.files, batch)], tx)
      return records
    })
  }
}

export const inject = ['bus', 'database', 'persistence', 'journal', 'dispatcher', 'jobs']

/** Erases sessions at once, and deletes their data afterwards at a bounded pace. */
export function apply(ctx: Context): void {
  const erasure = new Erasure(ctx)
  ctx.provide('erasure', erasure)
  handleCleanUp(ctx, erasure)
  serve(ctx, EraseSession, ({ tenant, uid }) => erasure.erase(tenant, [uid]))
  serve(ctx, EraseOwner, ({ tenant, owner }) => erasure.eraseOwner(tenant, owner))
}
