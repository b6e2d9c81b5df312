/**
 * What a loop does with a session that it cannot drive. None of it needs the session's agent, or
 * that agent's plugins and tools.
 */
import type { ErrorInfo } from '@drover/contracts/errors'
import type { Wait } from '@drover/contracts/waiting'
import type { Hooks } from '@drover/kernel/hooks'
import type { HeldSession } from '@drover/plugin'
import type { TurnState } from '@drover/session/state'
import { callLimitsOf } from './call-limits.ts'
import { decide } from './decide.ts'
import { Draft } from './draft.ts'
import { failTurn } from './endings.ts'

const MIN_RETRY_MS = 1000
const MAX_RETRY_MS = 32_000

/**
 * Opens turns and carries out cancels, which need no agent. For any other work it calls
 * `otherwise`, which must stage or commit something.
 */
async function driveWithoutAgent(
  session: HeldSession,
  hooks: Hooks,
  otherwise: (draft: Draft) => unknown,
): Promise<void> {
  const draft = new Draft(session)
  await draft.refresh()
  while (session.held) {
    const { state } = draft
    const next =
      state.turn && !state.cancel
        ? undefined
        : decide(state, {
            now: 0,
            tools: [],
            agentVersion: session.agent.stored?.version,
            ...callLimitsOf(state, session, hooks),
          })
    if (next?.kind === 'append') draft.stage(next.events)
    else if (next && next.kind !== 'compact') await draft.commit({ kind: 'rest' })
    else await otherwise(draft)
  }
}

function skipCompaction(draft: Draft, reason: string): void {
  draft.stage([{ type: 'compaction/skipped', data: { reason } }])
}

/**
 * The interval grows with the turn's age. The times are counted from the turn's start, so alarms
 * that were set at different moments coincide.
 */
function retryAt({ startedAt }: TurnState, now: number): number {
  const age = Math.max(0, now - Date.parse(startedAt))
  let interval = MIN_RETRY_MS
  while (interval < MAX_RETRY_MS && interval * 8 < age) interval *= 2
  return now + interval - (age % interval)
}

/** Ends the turn with an error, so its caller is told and its input is not retried for ever. */
export function abandon(session: HeldSession, hooks: Hooks, error: ErrorInfo): Promise<void> {
  return driveWithoutAgent(session, hooks, (draft) => {
    const { state } = draft
    if (!state.turn) return skipCompaction(draft, error.message)
    const events = failTurn(state, state.turn, error, callLimitsOf(state, session, hooks))
    return events.length > 0 ? draft.stage(events) : draft.commit({ kind: 'rest' })
  })
}

/** Puts the session back on the queue for another loop. That does not count as losing a loop. */
export function handOver(session: HeldSession, hooks: Hooks): Promise<void> {
  return driveWithoutAgent(session, hooks, (draft) => draft.commit({ kind: 'handover' }))
}

/** Releases the session with its turn open, and sets an alarm to try again. It holds no slot. */
export function postpone(session: HeldSession, hooks: Hooks, waitsFor: Wait): Promise<void> {
  return driveWithoutAgent(session, hooks, (draft) => {
    const { turn } = draft.state
    if (!turn)
      return skipCompaction(draft, `the ${waitsFor.kind} "${waitsFor.name}" is not available yet`)
    return draft.commit({ kind: 'rest', wakeAt: retryAt(turn, Date.now()), waitsFor })
  })
}
