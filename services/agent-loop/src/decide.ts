import { actorOf } from '@drover/contracts/actor'
import type { Agent } from '@drover/contracts/agent'
import type { EventDraft } from '@drover/contracts/events'
import type { Ending } from '@drover/plugin/turn'
import type { InboxMessage, LoopState, StepState, TurnState } from '@drover/session/state'
import { remainingOf } from './allowance.ts'
import { cancelInput, closeStep, endStep, endTurn, openerOf } from './endings.ts'
import { type Scheduling, schedule } from './schedule.ts'

/** What a session is owed next. */
export type Decision =
  | { kind: 'append'; events: EventDraft[] }
  /** Run `agent/pre-step` on these messages, and start the step. */
  | { kind: 'step'; turn: TurnState; step: number; claim: InboxMessage[] }
  | { kind: 'request'; turn: TurnState; step: StepState; attempt: number }
  /** Run `agent/turn-stopping`, and end the turn unless a listener steers. */
  | { kind: 'stop'; turn: TurnState; ending: Ending }
  /** Run `agent/compact` on an idle session. In a turn, that is a part of each request. */
  | { kind: 'compact' }
  /** A tool is at work, or a retry is due at `until`. */
  | { kind: 'wait'; until?: number }
  /** Nothing happens until a message, an approval or an answer arrives. */
  | { kind: 'rest' }

export interface Circumstances extends Scheduling {
  /** Epoch milliseconds. */
  now: number
  budget?: Agent['budget']
}

/** How a turn runs. It depends on the log alone, so a loop that takes over decides as its predecessor would have. */
export function decide(state: LoopState, circumstances: Circumstances): Decision {
  const { turn, inbox, cancel } = state
  if (!turn) return betweenTurns(state)
  if (cancel) return cancelTurn(state, turn)

  const { step } = turn
  if (!step) return { kind: 'step', turn, step: 1, claim: claim(inbox, true) }
  if (!step.reply) {
    if (step.retryAt && step.retryAt > circumstances.now)
      return { kind: 'wait', until: step.retryAt }
    return { kind: 'request', turn, step, attempt: step.failures.length + 1 }
  }

  const { calls, finish } = step.reply
  if (!step.ended) {
    const due = schedule(calls, circumstances, remainingOf(turn, circumstances.budget), turn.others)
    if (due.length > 0) return append(due)
    if (calls.some(({ status }) => status === 'queued' || status === 'claimed'))
      return { kind: 'wait' }
    if (calls.some(({ status }) => status === 'parked')) return { kind: 'rest' }
    return append([endStep(step)])
  }

  if (calls.length > 0 || inbox.some(({ mode }) => mode === 'steer'))
    return { kind: 'step', turn, step: step.number + 1, claim: claim(inbox, false) }
  if (finish !== 'content-filter')
    return {
      kind: 'stop',
      turn,
      ending: { reason: finish === 'max-tokens' ? 'max-tokens' : 'completed' },
    }
  return {
    kind: 'stop',
    turn,
    ending: {
      reason: 'error',
      error: { code: 'CONTENT_FILTER', message: "the provider's content filter stopped the reply" },
    },
  }
}

function betweenTurns(state: LoopState): Decision {
  const { inbox, cancel, compact, turns } = state
  // A message that a cancel overtook still opens a turn, so that whoever waits for its end sees one.
  if (cancel && !inbox.some(({ mode, seq }) => mode !== 'inject' && seq < cancel))
    return append(cancelInput(state))
  const opener = openerOf(state)
  if (!opener) return { kind: compact ? 'compact' : 'rest' }
  const { metadata, traceparent, budget } = opener
  return append([
    {
      type: 'turn/start',
      data: { turn: turns + 1, ...actorOf(opener), metadata, traceparent, budget },
    },
  ])
}

/** A claimed call may be having its effect, so the turn stays open until its worker has said how that went. */
function cancelTurn(state: LoopState, turn: TurnState): Decision {
  const closing = closeStep(turn, 'CANCELLED', 'The turn was cancelled before this call finished.')
  if (closing.length > 0) return append(closing)
  if (turn.step && !turn.step.ended) return { kind: 'wait' }
  return append([...cancelInput(state), ...endTurn(turn, { reason: 'cancelled' })])
}

/** Every steer and inject, and at the start of a turn one followup. */
function claim(inbox: readonly InboxMessage[], first: boolean): InboxMessage[] {
  const followup = first ? inbox.find(({ mode }) => mode === 'followup') : undefined
  return inbox.filter((message) => message.mode !== 'followup' || message === followup)
}

function append(events: EventDraft[]): Decision {
  return { kind: 'append', events }
}
