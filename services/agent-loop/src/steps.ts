import type { EventDraft } from '@drover/contracts/events'
import type { ModelFailure, ModelReply, Usage } from '@drover/contracts/llm'
import type { StepInput } from '@drover/plugin/turn'
import type { InboxMessage, LoopState } from '@drover/session/state'

export interface Attempt {
  turn: number
  step: number
  attempt: number
}

const CANCELLED: ModelFailure = {
  code: 'CANCELLED',
  message: 'the turn was cancelled',
  retryable: false,
}

export function isSpent({ inputTokens, outputTokens }: Usage): boolean {
  return inputTokens + outputTokens > 0
}

/** A claim commits with its messages. What a hook left out is dropped, visibly. */
export function enter(
  claim: readonly InboxMessage[],
  messages: readonly StepInput[],
): EventDraft[] {
  const left = new Set(claim.map(({ id }) => id))
  const events = messages.map(
    ({ id, content, source }): EventDraft => ({
      type: 'user/message',
      data: { id: id && left.delete(id) ? id : undefined, content, source },
    }),
  )
  return left.size > 0
    ? [{ type: 'inbox/dropped', data: { ids: [...left], reason: 'rejected' } }, ...events]
    : events
}

/** A reply is kept over whatever input arrived meanwhile, as long as the log still waits for that attempt. */
export function awaits({ turn }: LoopState, attempt: Attempt): boolean {
  const step = turn?.step
  return (
    turn?.number === attempt.turn &&
    step?.number === attempt.step &&
    !step.ended &&
    !step.reply &&
    step.failures.length + 1 === attempt.attempt
  )
}

/** A cancel keeps the text so far. Calls are kept only from a whole reply: a cut one may have cut their arguments. */
export function recordReply(
  { cancel }: LoopState,
  { turn, step, attempt }: Attempt,
  reply: ModelReply,
): EventDraft[] {
  const { text, reasoning, usage } = reply
  if (cancel && (text || reasoning))
    return [{ type: 'assistant/message', data: { text, reasoning, toolCalls: [], usage } }]
  if (cancel)
    return isSpent(usage)
      ? [{ type: 'assistant/attempt', data: { attempt, error: CANCELLED, usage } }]
      : []
  const { finish, extras } = reply
  const toolCalls =
    finish === 'stop'
      ? reply.toolCalls.map((call, index) => ({ callId: `c${turn}_${step}_${index + 1}`, ...call }))
      : []
  return [
    { type: 'assistant/message', data: { text, reasoning, toolCalls, usage, finish, extras } },
  ]
}
