/**
 * How a turn runs. A turn starts when the inbox has a message, and is a series of steps. A step
 * takes input from the inbox, makes one model request, and runs the tool calls in the reply. The
 * turn ends when a reply has no calls and no steer is waiting.
 */
import { actorOf } from '@drover/contracts/actor'
import type { EventDraft } from '@drover/contracts/events'
import type { FinishReason } from '@drover/contracts/llm'
import type { Ending } from '@drover/plugin'
import type { InboxMessage, LoopState, StepState, TurnState } from '@drover/session/state'
import { cancelInput, closeStep, endStep, endTurn, openerOf } from './endings.ts'
import { type Scheduling, schedule } from './schedule.ts'

/** What the loop must do next for a session. */
export type Decision =
  /** Add these events to the log, and decide again. */
  | { kind: 'append'; events: EventDraft[] }
  /** Run `agent/pre-step` on the input, and start the step. */
  | { kind: 'step'; turn: TurnState; step: number; input: InboxMessage[] }
  /** Ask the model for the step's reply. */
  | { kind: 'request'; turn: TurnState; step: StepState; attempt: number }
  /** Run `agent/turn-stopping`, and end the turn unless a listener steers. */
  | { kind: 'stop'; turn: TurnState; ending: Ending }
  /** Run `agent/compact` on an idle session. In a turn, it runs as part of each request. */
  | { kind: 'compact' }
  /** Wait for a tool's result or, if `until` is set, for the time of a retry. */
  | { kind: 'wait'; until?: number }
  /** Release the session. Nothing happens until a message, an approval or an answer arrives. */
  | { kind: 'rest' }

/** What a decision depends on, apart from the log. */
export interface Circumstances extends Scheduling {
  /** Epoch milliseconds. */
  now: number
  /** The version of a stored agent that a new turn would run. */
  agentVersion?: number
}

/** A pure function, so a loop that takes over a session decides as the last one would have. */
export function decide(state: LoopState, circumstances: Circumstances): Decision {
  const { turn, inbox, cancel } = state
  if (!turn) return betweenTurns(state, circumstances)
  if (cancel) return cancelTurn(state, turn, circumstances)

  const { step } = turn
  if (!step) return { kind: 'step', turn, step: 1, input: inputOf(inbox, 1) }
  if (!step.reply) {
    if (step.retryAt && step.retryAt > circumstances.now)
      return { kind: 'wait', until: step.retryAt }
    return { kind: 'request', turn, step, attempt: step.failures.length + 1 }
  }

  const { calls, finish } = step.reply
  if (!step.ended) {
    const starting = schedule(calls, circumstances, turn.others)
    if (starting.length > 0) return append(starting)
    if (calls.some(({ status }) => status === 'queued' || status === 'claimed'))
      return { kind: 'wait' }
    if (calls.some(({ status }) => status === 'parked')) return { kind: 'rest' }
    return append([endStep(step, circumstances)])
  }

  const next = step.number + 1
  if (calls.length > 0 || inbox.some(({ mode }) => mode === 'steer'))
    return { kind: 'step', turn, step: next, input: inputOf(inbox, next) }
  return { kind: 'stop', turn, ending: endingOf(finish) }
}

function betweenTurns(state: LoopState, { agentVersion }: Circumstances): Decision {
  const { inbox, cancel, compact, turns } = state
  // A followup or steer that was cancelled while it waited still gets a turn, which ends at once.
  // Its caller is waiting for a `turn/end`.
  if (cancel && !inbox.some(({ mode, seq }) => mode !== 'inject' && seq < cancel))
    return append(cancelInput(state))
  const opener = openerOf(state)
  if (!opener) return { kind: compact ? 'compact' : 'rest' }
  const { metadata, traceparent, budget } = opener
  return append([
    {
      type: 'turn/start',
      data: { turn: turns + 1, ...actorOf(opener), metadata, traceparent, budget, agentVersion },
    },
  ])
}

/** A call that a worker has claimed may be running, so the turn stays open until its result. */
function cancelTurn(state: LoopState, turn: TurnState, circumstances: Circumstances): Decision {
  const why = 'The turn was cancelled before this call finished.'
  const closing = closeStep(turn, why, circumstances)
  if (closing.length > 0) return append(closing)
  if (turn.step && !turn.step.ended) return { kind: 'wait' }
  return append([...cancelInput(state), ...endTurn(turn, { reason: 'cancelled' })])
}

/** A step takes every steer and inject. The first step of a turn also takes one followup. */
function inputOf(inbox: readonly InboxMessage[], step: number): InboxMessage[] {
  const followup = step === 1 ? inbox.find(({ mode }) => mode === 'followup') : undefined
  return inbox.filter((message) => message.mode !== 'followup' || message === followup)
}

function endingOf(finish: FinishReason | undefined): Ending {
  if (finish !== 'content-filter')
    return { reason: finish === 'max-tokens' ? 'max-tokens' : 'completed' }
  const message = "the provider's content filter stopped the reply"
  return { reason: 'error', error: { code: 'CONTENT_FILTER', message } }
}

function append(events: EventDraft[]): Decision {
  return { kind: 'append', events }
}
