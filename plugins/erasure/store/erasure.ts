import {
  EraseOwner,
  EraseSession,
  EraseWorkspace,
  ListOwnedWorkspaces,
} from '@drover/contracts/erasure'
import { REPLY_JOBS } from '@drover/contracts/ingress'
import { type Context, notify, runListeners } from '@drover/plugin'
import { recordOf, type SessionRecord, sql } from '@drover/plugin/store'
import type { RawBuilder } from 'kysely'
import { type Batch, jobFor, STAGES } from './batch.ts'
import { handleCleanUp } from './clean-up.ts'
import { endOfReplies } from './streams.ts'
import { eraseNamedWorkspace, namesOwnedBy } from './workspaces.ts'

/** The most sessions that one transaction erases, and so that one batch of clean-up holds. */
export const BATCH_SIZE = 500

interface EraseOptions {
  /** Skips a session that has been used since this time. */
  idleSince?: Date
  /** Drops the owner's name, so that the usage of open turns is counted for the tenant only. */
  forgetOwner?: boolean
}

/** Joins each row of `parent` with its subagents and reruns, as `child`. */
const childOfParent = (tenant: string): RawBuilder<unknown> => sql`lateral (
  select uid from sessions where parent_of(origin) = parent.uid and tenant = ${tenant}
  union all
  select uid from sessions where rerun_of(origin) = parent.uid and tenant = ${tenant} offset 0) child`

/** Removes all that the user wrote, since the clean-up jobs keep the record after the erasure. */
function withoutContent(
  { info, ledger, ...record }: SessionRecord,
  { forgetOwner }: EraseOptions,
): SessionRecord {
  return {
    ...record,
    info: {
      ...info,
      metadata: undefined,
      tools: undefined,
      owner: forgetOwner ? undefined : info.owner,
    },
    title: '',
    ledger: { ...ledger, calls: ledger.calls.map((call) => ({ ...call, answer: undefined })) },
  }
}

/**
 * Erases sessions by deleting their rows in `sessions`. Every read and write depends on that row,
 * so the session is at once gone for all callers and its ids are free, however large its log is.
 * Jobs that commit with the deletion remove the rest of its data.
 */
export class Erasure {
  readonly #ctx: Context

  constructor(ctx: Context) {
    this.#ctx = ctx
  }

  /** Erases up to `BATCH_SIZE` sessions of a tenant, and then their subagents and reruns. */
  async erase(tenant: string, uids: readonly string[], options: EraseOptions = {}): Promise<void> {
    const erased = await this.#remove(tenant, uids, options)
    notify(this.#ctx, 'store/erased', erased)
    this.#ctx.jobs.runNow()
    // A retry finds the parents gone, but must still erase any children that the first try left.
    const parents = options.idleSince ? erased.map(({ info }) => info.uid) : uids
    await this.eraseChildren(tenant, parents, { forgetOwner: options.forgetOwner })
  }

  /**
   * Resolves once a session and all its descendants are gone. They are listed first, because the
   * clean-up erases them too: once it has taken a child, nothing leads to the grandchildren.
   */
  async eraseFamily(tenant: string, uid: string): Promise<void> {
    const { rows } = await sql<{ uid: string }>`
      with recursive parent(uid) as (
        select ${uid}::uuid union select child.uid from parent, ${childOfParent(tenant)})
      select uid from parent`.execute(this.#ctx.database.db)
    await this.erase(tenant, [uid])
    if (rows.length === 1) return
    const family = rows.map((row) => row.uid)
    const left = sql`select uid from sessions where uid = any(${family}::uuid[]) and tenant = ${tenant}`
    await this.#eraseAll(tenant, left, {})
  }

  eraseChildren(
    tenant: string,
    parents: readonly string[],
    options: EraseOptions = {},
  ): Promise<void> {
    const children = sql`
      select child.uid from unnest(${parents}::uuid[]) as parent(uid), ${childOfParent(tenant)}`
    return this.#eraseAll(tenant, children, options)
  }

  async eraseOwner(tenant: string, owner: string): Promise<void> {
    const owned = sql`
      select uid from sessions where tenant = ${tenant} and owner = ${owner} order by uid`
    await this.#eraseAll(tenant, owned, { forgetOwner: true })
    await runListeners(this.#ctx, 'store/erase-owner', { tenant, owner })
    // Until its listener ran, a plugin may have gone on starting runs for the user.
    await this.#eraseAll(tenant, owned, { forgetOwner: true })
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
    const { nats, database, jobs } = this.#ctx
    const replies = await endOfReplies(nats)
    return database.db.transaction().execute(async (tx) => {
      let selected = tx
        .selectFrom('sessions')
        .select('uid')
        .where(sql<boolean>`uid = any(${uids}::uuid[])`)
        .where('tenant', '=', tenant)
      if (options.idleSince)
        selected = selected.where('state', '=', 'idle').where('updated_at', '<=', options.idleSince)
      // Commits lock rows in this order too, so the two cannot deadlock.
      const locked = sql<boolean>`uid = any(array(${selected.orderBy('uid').forUpdate()}))`
      const rows = await tx.deleteFrom('sessions').where(locked).returningAll().execute()
      const records = rows.map((row) => withoutContent(recordOf(row), options))
      const pending = await tx
        .selectFrom('jobs')
        .select(['session', 'payload'])
        .where(sql<boolean>`session = any(${uids}::uuid[])`)
        .where('kind', '=', REPLY_JOBS.finished)
        .execute()
      const outcomes = Map.groupBy(pending, ({ session }) => session)
      const sessions = records.map((record) => ({
        record,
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

export const inject = [
  'rpc',
  'nats',
  'database',
  'persistence',
  'journal',
  'jobs',
  'workspaceStore',
]

/** Erases sessions at once, and deletes their data afterwards at a bounded pace. */
export function apply(ctx: Context): void {
  const erasure = new Erasure(ctx)
  // Only the row `retention` uses this name.
  ctx.provide('erasure', erasure)
  handleCleanUp(ctx, erasure)
  ctx.rpc.serve(EraseSession, ({ tenant, uid }) => erasure.eraseFamily(tenant, uid))
  ctx.rpc.serve(EraseOwner, ({ tenant, owner }) => erasure.eraseOwner(tenant, owner))
  ctx.rpc.serve(ListOwnedWorkspaces, ({ tenant, owner }) => namesOwnedBy(ctx, tenant, owner))
  ctx.rpc.serve(EraseWorkspace, (workspace) => eraseNamedWorkspace(ctx, workspace))
}
