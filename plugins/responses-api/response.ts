import type { PendingCall } from '@drover/contracts/calls'
import type { Metadata } from '@drover/contracts/content'
import type { Usage } from '@drover/contracts/llm'
import { type ChatPosition, type ChatStop, noticeOf } from '@drover/plugin/http'
import { itemId, responseId } from './ids.ts'

/** What is known of a response before it has any output. */
export interface Envelope {
  position: ChatPosition
  model: string
  /** Epoch milliseconds. */
  createdAt: number
  metadata?: Metadata
  background?: boolean
  previous?: string | null
}

const STATUS = {
  completed: 'completed',
  'max-tokens': 'incomplete',
  budget: 'incomplete',
  blocked: 'incomplete',
  cancelled: 'cancelled',
  error: 'failed',
} as const

/** A response that waits only for a person is still in progress, and can be fetched later. */
export function statusOf(stop: ChatStop | undefined) {
  if (stop?.type === 'end') return STATUS[stop.reason]
  return stop?.calls.length ? 'completed' : 'in_progress'
}

/** What Drover says itself: a structured output once it is valid, or what the turn waits for. */
export function closingText(stop: ChatStop, position: ChatPosition): string | undefined {
  if (stop.type === 'end')
    return stop.output === undefined ? undefined : JSON.stringify(stop.output)
  if (stop.calls.length > 0) return undefined
  const notice = noticeOf(stop, { ...position, run: undefined })
  return `${notice} GET /v1/responses/${responseId(position)} gives its answer.`
}

export const textPart = (text: string) => ({ type: 'output_text', text, annotations: [] })

export function messageItem(id: string, content: object[], status: string) {
  return { type: 'message', id, role: 'assistant', status, content }
}

export function callItem({ id, name, arguments: input }: PendingCall) {
  const fields = { call_id: id, name, arguments: JSON.stringify(input), status: 'completed' }
  return { type: 'function_call', id: `fc_${id}`, ...fields }
}

function usageOf({ inputTokens, outputTokens, cachedInputTokens, reasoningTokens }: Usage) {
  return {
    input_tokens: inputTokens,
    input_tokens_details: { cached_tokens: cachedInputTokens ?? 0 },
    output_tokens: outputTokens,
    output_tokens_details: { reasoning_tokens: reasoningTokens ?? 0 },
    total_tokens: inputTokens + outputTokens,
  }
}

/** The response object. Without `stop`, it is in progress. */
export function responseOf(envelope: Envelope, output: object[] = [], stop?: ChatStop) {
  const status = statusOf(stop)
  const end = stop?.type === 'end' ? stop : undefined
  const reason = end?.reason === 'blocked' ? 'content_filter' : 'max_output_tokens'
  return {
    id: responseId(envelope.position),
    object: 'response',
    created_at: Math.floor(envelope.createdAt / 1000),
    model: envelope.model,
    status,
    error: (status === 'failed' && end?.error) || null,
    incomplete_details: status === 'incomplete' ? { reason } : null,
    output,
    usage: stop ? usageOf(stop.usage) : null,
    metadata: envelope.metadata ?? {},
    background: envelope.background,
    previous_response_id: envelope.previous,
    // Typed clients require these. They do not echo the request.
    instructions: null,
    parallel_tool_calls: true,
    temperature: null,
    tool_choice: 'auto',
    tools: [],
    top_p: null,
  }
}

/** A response that is sent in one piece: the model's last reply, and the calls that it made. */
export function wholeResponse(envelope: Envelope, stop: ChatStop, reply: string) {
  const { position } = envelope
  const text = closingText(stop, position) ?? reply
  const calls = stop.type === 'pause' ? stop.calls.map(callItem) : []
  const id = itemId(responseId(position), 'msg', 0)
  const message = messageItem(id, [textPart(text)], 'completed')
  const hasMessage = text !== '' || (stop.type === 'end' && stop.reason === 'completed')
  return responseOf(envelope, hasMessage ? [message, ...calls] : calls, stop)
}
