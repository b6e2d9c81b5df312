import { DroverError } from '@drover/contracts/errors'
import { BeginFork, ForkSession, RenewFork } from '@drover/contracts/forks'
import {
  refOf,
  type SessionInfo,
  type SessionOrigin,
  type SessionRef,
} from '@drover/contracts/sessions'
import type { Context } from '@drover/plugin'
import { noSuchSession, readEvents, receipt, type SessionRecord } from '@drover/plugin/store'
import { ForkLeases } from './leases.ts'

export const inject = ['rpc', 'database', 'persistence', 'intake', 'jobs']

/**
 * A fork belongs to the owner of its source, whoever asks for it. It has a workspace of its own.
 */
function originOf({ agent, owner, metadata }: SessionInfo): SessionOrigin {
  return { agent, owner, metadata, workspace: { kind: 'own' } }
}

/** Creates forks. `api` calls `BeginFork`, copies the files, and then calls `ForkSession`. */
export function apply(ctx: Context): void {
  const { persistence, intake } = ctx
  const leases = new ForkLeases(ctx)

  async function load(source: SessionRef): Promise<SessionRecord> {
    const record = await persistence.load(source.uid)
    if (!record) throw noSuchSession(source)
    const { parent } = record.info
    // A subagent's rights are limited by its parent. A fork of it would lose those limits.
    if (parent)
      throw new DroverError(
        'INVALID_REQUEST',
        `"${source.id}" is a subagent. Fork "${parent.session}" instead`,
      )
    return record
  }

  /** The seq to fork at, and the number of the turn before it. */
  async function pointOf(
    { info, ledger: { head } }: SessionRecord,
    at?: number,
  ): Promise<{ at: number; turn: number }> {
    if (at !== undefined && at > head)
      throw new DroverError('INVALID_REQUEST', `at: the session's log ends at ${head}`)
    const types = ['turn/start', 'turn/end'] as const
    const query = { until: at ?? head, types, newestFirst: true, pageSize: 1 }
    const { value: last } = await readEvents(persistence, info, query).next()
    if (last?.type !== 'turn/start') return { at: at ?? head, turn: last?.data.turn ?? 0 }
    const before = last.seq - 1
    if (at === undefined) return { at: before, turn: last.data.turn - 1 }
    throw new DroverError(
      'INVALID_REQUEST',
      `at: ${at} is inside turn ${last.data.turn}. Fork between turns, as at ${before}`,
    )
  }

  ctx.rpc.serve(BeginFork, async ({ source, fork, at }) => {
    const record = await load(source)
    const point = await pointOf(record, at)
    await leases.acquire(record.info, { ...fork, ...originOf(record.info) })
    return point
  })

  ctx.rpc.serve(RenewFork, (fork) => leases.renew(fork))

  ctx.rpc.serve(ForkSession, async ({ source, at, fork, key, request }) => {
    // A repeated call finds its fork, even if the source has been erased since.
    const existing = await persistence.load(fork.uid)
    if (existing) return refOf(existing.info)
    const { session } = await intake.submit({
      caller: { tenant: fork.tenant },
      id: fork.id,
      create: {
        when: 'must',
        origin: originOf((await load(source)).info),
        uid: fork.uid,
        history: { source, at, beforeCommit: (tx) => leases.release(tx, fork) },
      },
      events: [],
      receipts: [receipt(`key ${key}`, ['fork', source.id, request])],
    })
    return refOf(session)
  })
}
