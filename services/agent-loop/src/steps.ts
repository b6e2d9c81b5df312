import type { EventDraft } from '@drover/contracts/events'
import type { ModelFailure, ModelReply, ToolCall, Usage } from '@drover/contracts/llm'
import type { CallRouting, StepInput } from '@drover/plugin'
import type { InboxMessage, LoopState } from '@drover/session/state'

/** Identifies one model request. Each number counts from 1. */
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

export function usedTokens({ inputTokens, outputTokens }: Usage): boolean {
  return inputTokens + outputTokens > 0
}

/**
 * Takes `input` from the inbox, and logs `messages` as what the model sees of it. Input that a hook
 * left out of `messages` is logged as dropped.
 */
export function enter(
  input: readonly InboxMessage[],
  messages: readonly StepInput[],
): EventDraft[] {
  const left = new Set(input.map(({ id }) => id))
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

/** Whether the log still lacks the outcome of this attempt. New input does not change that. */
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

/**
 * The events that log a reply. After a cancel, the text so far is kept. Tool calls are kept only
 * from a complete reply, because a truncated one may have truncated their arguments.
 */
export function recordReply(
  { cancel }: LoopState,
  { turn, step, attempt }: Attempt,
  reply: ModelReply,
  route?: (call: ToolCall) => CallRouting | undefined,
): EventDraft[] {
  const { text, reasoning, usage } = reply
  if (cancel && (text || reasoning))
    return [{ type: 'assistant/message', data: { text, reasoning, toolCalls: [], usage } }]
  if (cancel)
    return usedTokens(usage)
      ? [{ type: 'assistant/attempt', data: { attempt, error: CANCELLED, usage } }]
      : []
  const { finish, extras, omitted } = reply
  const answers: EventDraft[] = []
  const toolCalls = (finish === 'stop' ? reply.toolCalls : []).map((written, index): ToolCall => {
    const call = { callId: `c${turn}_${step}_${index + 1}`, ...written }
    const { callId, name } = call
    const routing = route?.(call)
    if (routing?.kind === 'redirect') {
      const original = { name, arguments: call.arguments }
      return { ...call, name: routing.name, arguments: routing.arguments, original }
    }
    if (routing) {
      const { content, code } = routing
      answers.push(
        { type: 'tool/call', data: { callId, name } },
        { type: 'tool/result', data: { callId, isError: code !== undefined, code, content } },
      )
    }
    return call
  })
  return [
    {
      type: 'assistant/message',
      data: { text, reasoning, toolCalls, usage, finish, extras, omitted },
    },
    ...answers,
  ]
}
