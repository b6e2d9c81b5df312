import type { Context } from '@deepseek-ai/cordis'
import { DroverError } from '@drover/contracts/errors'
import type { EventDraft, SessionEvent } from '@drover/contracts/events'
import { BeginFork, ForkSession, RenewFork } from '@drover/contracts/files'
import { refOf, type SessionInfo, type SessionRef } from '@drover/contracts/sessions'
import type { Ledger, Receipt, SessionRecord } from '@drover/plugin/persistence'
import { serve } from '@drover/runtime/serve'
import { receipt } from '@drover/session-store/intake/intake'
import { EMPTY_LEDGER } from '@drover/session-store/log/ledger'
import { noSuchSession } from '@drover/session-store/log/methods'
import { validate } from '@drover/session-store/log/validate'
import { isUniqueViolation } from '@drover/session-store/postgres/failures'
import { insertIdleSession, sessionMadeFor } from '@drover/session-store/postgres/idle-session'
import { eventsOf, LAST_SEQ, rangesOf } from '@drover/session-store/postgres/log'
import type { Tables } from '@drover/session-store/postgres/tables'
import { sql, type Transaction } from 'kysely'
import { ABANDONED_FORK, ForkLeases } from './leases.ts'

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
  /** Runs last in the fork's transaction. */
  beforeCommit?(tx: Transaction<Tables>): Promise<void>
}

/** Makes a session from the start of another's log. It refers to those events, so it costs the same at any length. */
export class Forks {
  readonly #ctx: Pick<Context, 'database' | 'persistence' | 'roster' | 'host'>

  constructor({ database, persistence, roster, host }: Context) {
    this.#ctx = { database, persistence, roster, host }
  }

  /** The fork is idle and has no pending work. A repeat of the receipt returns the fork that was made first. */
  async fork(order: ForkOrder): Promise<SessionInfo> {
    const { database, persistence, roster } = this.#ctx
    const { tenant, id, agent } = order.fork
    const made = (): Promise<SessionInfo | undefined> =>
      sessionMadeFor(persistence, tenant, order.receipt)
    const earlier = await made()
    if (earlier) return earlier
    await roster.require(agent, tenant)
    try {
      await database.db.transaction().execute((tx) => this.#insert(tx, order))
      return order.fork
    } catch (error) {
      if (!isUniqueViolation(error)) throw error
      const rival = await made()
      if (!rival) throw new DroverError('SESSION_EXISTS', `there is already a session "${id}"`)
      return rival
    }
  }

  async #insert(
    tx: Transaction<Tables>,
    { source, at, fork, receipt: proof, closing, beforeCommit }: ForkOrder,
  ): Promise<void> {
    const { tenant, id: _, uid, agent, ...origin } = fork
    // The lock holds up none of the source's writes. Its erasure waits, and so its clean-up sees the fork.
    const from = tx
      .selectFrom('sessions')
      .where('uid', '=', source.uid)
      .where('tenant', '=', tenant)
    const original = await from.select(['title', 'ledger']).forKeyShare().executeTakeFirst()
    if (!original) throw noSuchSession(source)
    const latest: Ledger = JSON.parse(original.ledger)
    if (at < 1 || at > latest.head)
      throw new DroverError('INVALID_REQUEST', `at: must be from 1 to ${latest.head}`)

    const lastOf = async (...types: string[]) => {
      const inherited = eventsOf(source.uid, { until: at, types, newestFirst: true }, 1)
      return (
        await sql<{ seq: number; type: string }>`select seq, type from (${inherited}) e`.execute(tx)
      ).rows[0]
    }
    if (!closing && (await lastOf('turn/start', 'turn/end'))?.type === 'turn/start')
      throw new DroverError('INVALID_REQUEST', `at: ${at} is inside a turn`)
    const checkpoint =
      latest.checkpoint <= at ? latest.checkpoint : ((await lastOf('compaction/applied'))?.seq ?? 0)
    // The loop trusts the snapshot in this event. An earlier one may have come from an imported file.
    const ended = !closing && latest.ended && latest.ended <= at ? latest.ended : undefined
    const reply = (await lastOf('assistant/message'))?.seq ?? 0

    const own = validate([
      { type: 'session/created', data: { agent, ...origin } },
      ...(closing ?? []),
      { type: 'session/forked', data: { from: source.id, at } },
    ])
    const head = at + own.length - 1
    const ledger: Ledger = { ...EMPTY_LEDGER, head, checkpoint, ended, reply }
    await insertIdleSession(tx, this.#ctx.host, {
      info: fork,
      title: original.title,
      ledger,
      receipt: proof,
    })
    const time = new Date()
    const rows = own.map(({ type, data }, index) => {
      const seq = index === 0 ? 1 : at + index
      return {
        session: uid,
        tenant,
        seq,
        type,
        time,
        data: JSON.stringify(data),
        key: seq === head ? proof.key : null,
      }
    })
    await tx.insertInto('events').values(rows).execute()
    // It gets its source's ranges, and not a pointer to its source, so that no read has to walk a chain of forks.
    await sql`
      insert into log_ranges (tenant, session, source, after, until)
      select ${tenant}, ${uid}, * from (
        (${rangesOf(source.uid, { after: 1, until: at })}) union all values (${uid}::uuid, 0, 1), (${uid}, ${at}::int, ${LAST_SEQ}::int)
      ) part where after < until`.execute(tx)
    await beforeCommit?.(tx)
  }
}

export const inject = ['bus', 'database', 'persistence', 'roster', 'jobs']

/** Makes forks, for callers and for subagents. */
export function apply(ctx: Context): void {
  const { persistence, jobs } = ctx
  const forks = new Forks(ctx)
  const leases = new ForkLeases(ctx)
  ctx.provide('forks', forks)
  ctx.effect(() =>
    jobs.handle(ABANDONED_FORK, (job) => leases.expire(job), { total: 4, perTenant: 1 }),
  )

  async function load(source: SessionRef): Promise<SessionRecord> {
    const record = await persistence.load(source.uid)
    if (!record) throw noSuchSession(source)
    const { parent } = record.info
    // Apart from its parent, a subagent would have rights that it never had.
    if (parent)
      throw new DroverError(
        'INVALID_REQUEST',
        `"${source.id}" is a subagent. Fork "${parent.session}" instead`,
      )
    return record
  }

  /** It belongs to its source's owner, whoever asks for it. */
  const forkOf = ({ agent, owner, metadata }: SessionInfo, fork: SessionRef): SessionInfo => ({
    ...fork,
    agent,
    owner,
    metadata,
    workspace: { kind: 'own' },
  })

  /** The seq to fork at, and the number of the turn before it. */
  async function pointOf(
    { info, ledger: { head } }: SessionRecord,
    at?: number,
  ): Promise<{ at: number; turn: number }> {
    if (at !== undefined && at > head)
      throw new DroverError('INVALID_REQUEST', `at: the session's log ends at ${head}`)
    const types = ['turn/start', 'turn/end']
    const { json } = await persistence.read(info, {
      until: at ?? head,
      types,
      limit: 1,
      newestFirst: true,
    })
    const [last] = JSON.parse(json) as SessionEvent<'turn/start' | 'turn/end'>[]
    if (last?.type !== 'turn/start') return { at: at ?? head, turn: last?.data.turn ?? 0 }
    const before = last.seq - 1
    if (at === undefined) return { at: before, turn: last.data.turn - 1 }
    throw new DroverError(
      'INVALID_REQUEST',
      `at: ${at} is inside turn ${last.data.turn}. Fork between turns, as at ${before}`,
    )
  }

  serve(ctx, BeginFork, async ({ source, fork, at }) => {
    const record = await load(source)
    const point = await pointOf(record, at)
    await leases.begin(record.info, forkOf(record.info, fork))
    return point
  })

  serve(ctx, RenewFork, (fork) => leases.renew(fork))

  serve(ctx, ForkSession, async ({ source, at, fork, key, request }) => {
    // A call that is sent again finds its fork, even if the source has been erased since.
    const made =
      (await persistence.load(fork.uid))?.info ??
      (await forks.fork({
        source,
        at,
        fork: forkOf((await load(source)).info, fork),
        receipt: receipt(`key ${key}`, ['fork', source.id, request]),
        beforeCommit: (tx) => leases.end(tx, fork),
      }))
    return refOf(made)
  })
}
