import type { Context } from '@deepseek-ai/cordis'
import { DroverError } from '@drover/contracts/errors'
import type { EventDraft } from '@drover/contracts/events'
import { ForkSession } from '@drover/contracts/files'
import { refOf, type SessionInfo, type SessionRef } from '@drover/contracts/sessions'
import type { Ledger, Receipt } from '@drover/plugin/persistence'
import { serve } from '@drover/plugin/serve'
import { sql, type Transaction } from 'kysely'
import { receipt } from '../intake/intake.ts'
import { EMPTY_LEDGER } from '../log/ledger.ts'
import { noSuchSession } from '../log/methods.ts'
import { validate } from '../log/validate.ts'
import { isUniqueViolation, rethrow } from '../postgres/failures.ts'
import { insertIdleSession } from '../postgres/idle-session.ts'
import type { Tables } from '../postgres/tables.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    forks: Forks
  }
}

export interface ForkOrder {
  source: SessionRef
  /** The last seq to inherit. It must be between turns, unless `closing` ends the turn. */
  at: number
  /** The new session, with a new uid. */
  fork: SessionInfo
  receipt: Receipt
  /** Events to put after the inherited ones. */
  closing?: EventDraft[]
}

/** Makes a session from the start of another's log, in one transaction. The events never leave PostgreSQL. */
export class Forks {
  readonly #ctx: Pick<Context, 'database' | 'persistence' | 'roster' | 'host'>

  constructor({ database, persistence, roster, host }: Context) {
    this.#ctx = { database, persistence, roster, host }
  }

  /** The fork is idle and owed nothing. A repeat of the receipt returns the fork that was made first. */
  async fork(order: ForkOrder): Promise<SessionInfo> {
    const { database, roster } = this.#ctx
    const earlier = await this.#madeFor(order)
    if (earlier) return earlier
    roster.get(order.fork.agent, order.fork.tenant)
    try {
      await database.db.transaction().execute((db) => this.#copy(db, order))
      return order.fork
    } catch (error) {
      if (!isUniqueViolation(error)) rethrow(error)
      const rival = await this.#madeFor(order)
      if (!rival) throw new DroverError('SESSION_EXISTS', `there is already a session "${order.fork.id}"`)
      return rival
    }
  }

  async #madeFor({ fork, receipt: { key, fingerprint } }: ForkOrder): Promise<SessionInfo | undefined> {
    const { persistence } = this.#ctx
    const known = await persistence.findReceipt(fork.tenant, key)
    if (known && known.fingerprint !== fingerprint)
      throw new DroverError('IDEMPOTENCY_CONFLICT', 'this Idempotency-Key was already used for a different request')
    return known && (await persistence.load(known.uid))?.info
  }

  async #copy(db: Transaction<Tables>, { source, at, fork, receipt: proof, closing }: ForkOrder): Promise<void> {
    const { tenant, id: _, uid, agent, ...origin } = fork
    // The lock keeps the source from being deleted half way, and holds up none of its writes.
    const from = db.selectFrom('sessions').where('uid', '=', source.uid).where('tenant', '=', tenant)
    const original = await from.select(['title', 'head']).forKeyShare().executeTakeFirst()
    if (!original) throw noSuchSession(source)
    if (at < 1 || at > original.head) throw new DroverError('INVALID_REQUEST', `at: must be from 1 to ${original.head}`)

    const inherited = db.selectFrom('events').where('session', '=', source.uid).where('seq', '<=', at)
    const latest = await inherited
      .select(({ fn }) => ['type', fn.max('seq').as('seq')])
      .groupBy('type')
      .execute()
    const seqOf = (type: string): number => latest.find((row) => row.type === type)?.seq ?? 0
    if (!closing && seqOf('turn/start') > seqOf('turn/end'))
      throw new DroverError('INVALID_REQUEST', `at: ${at} is inside a turn`)

    const now = new Date()
    const own = validate([
      { type: 'session/created', data: { agent, ...origin } },
      ...(closing ?? []),
      { type: 'session/forked', data: { from: source.id, at } },
    ])
    const head = at + own.length - 1
    const ledger: Ledger = { ...EMPTY_LEDGER, head, checkpoint: seqOf('compaction/applied'), reply: seqOf('assistant/message') }
    await insertIdleSession(db, this.#ctx.host, { info: fork, title: original.title, ledger, receipt: proof })
    await db
      .insertInto('events')
      .values(
        own.map(({ type, data }, index) => {
          const seq = index === 0 ? 1 : at + index
          return { session: uid, tenant, seq, type, time: now, data: JSON.stringify(data), key: seq === head ? proof.key : null }
        }),
      )
      .execute()
    // Keys stay behind: they name the source's requests and runs, whose ids are free again once it is deleted.
    await sql`
      insert into events (session, time, seq, tenant, type, data)
      select ${uid}, time, seq, tenant, type, data from events where session = ${source.uid} and seq between 2 and ${at}`.execute(
      db,
    )
    // Only those that it inherits: a later one would be in its export, and would outlive the source's erasure.
    await sql`
      insert into blobs (tenant, session, name, bytes)
      select tenant, ${uid}, name, bytes from blobs where session = ${source.uid} and name in (
        select (regexp_matches(data, '"blob":"([0-9a-f]{64})"', 'g'))[1] from events where session = ${uid})`.execute(db)
  }
}

export const inject = ['bus', 'database', 'persistence', 'roster']

export function apply(ctx: Context): void {
  const { persistence } = ctx
  const forks = new Forks(ctx)
  ctx.provide('forks', forks)

  serve(ctx, ForkSession, async ({ source, at, fork, key, request }) => {
    const info = (await persistence.load(source.uid))?.info
    if (!info) throw noSuchSession(source)
    // Apart from its parent, a subagent would have rights that it never had.
    if (info.parent)
      throw new DroverError('INVALID_REQUEST', `"${source.id}" is a subagent. Fork "${info.parent.session}" instead`)
    const { agent, metadata } = info
    const made = await forks.fork({
      source,
      at,
      fork: { ...fork, agent, metadata, workspace: { kind: 'own' } },
      receipt: receipt(`key ${key}`, ['fork', source.id, request]),
    })
    return refOf(made)
  })
}
