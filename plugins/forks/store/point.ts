import { DroverError } from '@drover/contracts/errors'
import { type Moment, type Persistence, readEvents, type SessionRecord } from '@drover/plugin/store'

/** Where a fork leaves its source. */
export interface ForkPoint {
  /** The last event that the fork inherits. */
  at: number
  /** When the source had the files that the fork gets. */
  moment: Moment
  /** Set if `moment` is the end of this turn. */
  turn?: number
}

/**
 * With `at`, a fork gets the files that the last turn before it left. Without `at`, or before the
 * first turn, it gets the files that the next turn starts with, which include uploads.
 */
export async function pointOf(
  persistence: Persistence,
  { info, ledger: { head } }: SessionRecord,
  at: number | undefined,
): Promise<ForkPoint> {
  // A subagent's rights are limited by its parent. A fork of it would lose those limits.
  if (info.parent)
    throw new DroverError(
      'INVALID_REQUEST',
      `"${info.id}" is a subagent. Fork "${info.parent.session}" instead`,
    )
  if (at !== undefined && at > head)
    throw new DroverError('INVALID_REQUEST', `at: the session's log ends at ${head}`)
  const types = ['turn/start', 'turn/end'] as const
  const find = async (query: { until: number; newestFirst?: true }) =>
    (await readEvents(persistence, info, { ...query, types, pageSize: 1 }).next()).value

  const last = await find({ until: at ?? head, newestFirst: true })
  if (last?.type === 'turn/start') {
    const before = last.seq - 1
    if (at === undefined) return { at: before, moment: last }
    throw new DroverError(
      'INVALID_REQUEST',
      `at: ${at} is inside turn ${last.data.turn}. Fork between turns, as at ${before}`,
    )
  }
  // Only a later turn's subagents can be ahead of `head` in a session's own workspace.
  const time = info.workspace.kind === 'own' ? new Date().toISOString() : 'infinity'
  const now = { seq: head + 1, time }
  if (at === undefined) return { at: head, moment: now }
  if (last) return { at, moment: last, turn: last.data.turn }
  return { at, moment: (await find({ until: head })) ?? now }
}
