/** What a loop does with a session that it cannot drive. None of it needs the agent, its plugins or its tools. */
import type { ErrorInfo } from '@drover/contracts/errors'
import type { Wait } from '@drover/contracts/waiting'
import type { HeldSession } from '@drover/plugin/factory'
import type { TurnState } from '@drover/session/state'
import { decide } from './decide.ts'
import { Draft } from './draft.ts'
import { failTurn } from './endings.ts'

const MIN_RETRY_MS = 1000
const MAX_RETRY_MS = 32_000

/** Opens turns and honours cancels, for which tools play no part. `otherwise` stages or commits something for any other work. */
async function driveWithoutAgent(
  session: HeldSession,
  otherwise: (draft: Draft) => unknown,
): Promise<void> {
  const draft = new Draft(session)
  await draft.refresh()
  while (session.held) {
    const { state } = draft
    const next =
      state.turn && !state.cancel ? undefined : decide(state, { now: 0, tools: [], maxParallel: 1 })
    if (next?.kind === 'append') draft.stage(next.events)
    else if (next && next.kind !== 'compact') await draft.commit({ kind: 'rest' })
    else await otherwise(draft)
  }
}

function skipCompaction(draft: Draft, reason: string): void {
  draft.stage([{ type: 'compaction/skipped', data: { reason } }])
}

/** Later as the turn gets older. The times depend on the turn alone, so alarms that were set at different times fall together. */
function retryAt({ startedAt }: TurnState, now: number): number {
  const age = Math.max(0, now - Date.parse(startedAt))
  let interval = MIN_RETRY_MS
  while (interval < MAX_RETRY_MS && interval * 8 < age) interval *= 2
  return now + interval - (age % interval)
}

/** Ends the turn that a loop could not drive, so that its caller hears of it and its input is not tried for ever. */
export function abandon(session: HeldSession, error: ErrorInfo): Promise<void> {
  return driveWithoutAgent(session, (draft) => {
    const { state } = draft
    if (!state.turn) return skipCompaction(draft, error.message)
    const events = failTurn(state, state.turn, error)
    return events.length > 0 ? draft.stage(events) : draft.commit({ kind: 'rest' })
  })
}

/** Puts the session back on the queue, for another loop. This one does not count as lost. */
export function handOver(session: HeldSession): Promise<void> {
  return driveWithoutAgent(session, (draft) => draft.commit({ kind: 'handover' }))
}

/** Releases the session with its turn open, until an alarm. Meanwhile it holds no slot. */
export function postpone(session: HeldSession, waitsFor: Wait): Promise<void> {
  return driveWithoutAgent(session, (draft) => {
    const { turn } = draft.state
    if (!turn)
      return skipCompaction(draft, `the ${waitsFor.kind} "${waitsFor.name}" is not available yet`)
    return draft.commit({ kind: 'rest', wakeAt: retryAt(turn, Date.now()), waitsFor })
  })
}
