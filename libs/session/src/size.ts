import type { Content } from '@drover/contracts/content'
import type { Message, ModelRequest, RequestHeader } from '@drover/contracts/llm'

/** No tokeniser fits every model. Sizes are counted in UTF-8 bytes, and a provider's own count corrects the estimate. */
export const BYTES_PER_TOKEN = 4
export const IMAGE_BYTES = 1500 * BYTES_PER_TOKEN
/** Roles, ids and punctuation, for each message and each call. */
const FRAME_BYTES = 24

const encoder = new TextEncoder()

export function bytesOf(content: Content): number {
  if (typeof content === 'string')
    return /[\u0080-\uffff]/.test(content) ? encoder.encode(content).length : content.length
  return content.reduce(
    (sum, part) => sum + (part.type === 'text' ? bytesOf(part.text) : IMAGE_BYTES),
    0,
  )
}

/** Of one message with this much in it. */
export function tokensIn(bytes: number): number {
  return Math.ceil((bytes + FRAME_BYTES) / BYTES_PER_TOKEN)
}

export function replyBytes({
  text,
  reasoning,
  toolCalls,
}: Omit<Extract<Message, { role: 'assistant' }>, 'role'>): number {
  // Providers want reasoning back only with calls.
  let bytes = bytesOf(text) + (reasoning && toolCalls.length > 0 ? bytesOf(reasoning) : 0)
  for (const call of toolCalls) bytes += FRAME_BYTES + call.name.length + bytesOf(call.arguments)
  return bytes
}

export function messageBytes(message: Message): number {
  return message.role === 'assistant' ? replyBytes(message) : bytesOf(message.content)
}

export function messageTokens(message: Message): number {
  return tokensIn(messageBytes(message))
}

const toolBytes = new WeakMap<object, number>()

export function headerTokens({ system, tools }: RequestHeader): number {
  const bytes = toolBytes.get(tools) ?? bytesOf(JSON.stringify(tools))
  toolBytes.set(tools, bytes)
  return tokensIn(bytes + bytesOf(system))
}

/** Estimates a request's input tokens. */
export function requestTokens(request: ModelRequest): number {
  const { messages } = request
  return messages.reduce((sum, message) => sum + messageTokens(message), headerTokens(request))
}

/** The highest cap that brings these sizes within `total`, so that small ones stay whole. Undefined if they fit as they are. */
export function fairShare(sizes: readonly number[], total: number): number | undefined {
  let left = total
  for (const [index, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (sizes.length - index))
    if (size > share) return Math.max(share, 0)
    left -= size
  }
  return undefined
}

/** Roughly what a JSON value takes in memory, for bounding buffers and caches. It does not scan strings. */
export function memoryBytes(value: unknown): number {
  if (typeof value === 'string') return 16 + value.length
  if (typeof value !== 'object' || value === null) return 8
  let bytes = 32
  for (const item of Array.isArray(value) ? value : Object.values(value)) bytes += memoryBytes(item)
  return bytes
}
