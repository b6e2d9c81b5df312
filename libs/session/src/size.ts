import type { Content } from '@drover/contracts/content'
import type { Message, ModelRequest, RequestHeader } from '@drover/contracts/llm'

/**
 * No tokeniser fits every model, so tokens are estimated from UTF-8 bytes. The provider's own count
 * corrects the estimate later.
 */
export const BYTES_PER_TOKEN = 4
/** The size that an image counts as, whatever its real size. */
export const IMAGE_BYTES = 1500 * BYTES_PER_TOKEN
/** The overhead of each message and each call: its role, ids and punctuation. */
const FRAME_BYTES = 24

const encoder = new TextEncoder()

/** The size of content in UTF-8 bytes. Each image counts as `IMAGE_BYTES`. */
export function bytesOf(content: Content): number {
  if (typeof content === 'string')
    return /[\u0080-\uffff]/.test(content) ? encoder.encode(content).length : content.length
  return content.reduce(
    (sum, part) => sum + (part.type === 'text' ? bytesOf(part.text) : IMAGE_BYTES),
    0,
  )
}

/** Estimates the tokens of one message whose content has this many bytes. */
export function tokensIn(bytes: number): number {
  return Math.ceil((bytes + FRAME_BYTES) / BYTES_PER_TOKEN)
}

/** The size of a model's reply when it is sent back as part of the history. */
export function replyBytes({
  text,
  reasoning,
  toolCalls,
}: Omit<Extract<Message, { role: 'assistant' }>, 'role'>): number {
  // Reasoning is sent back to providers only with a reply that has tool calls.
  let bytes = bytesOf(text) + (reasoning && toolCalls.length > 0 ? bytesOf(reasoning) : 0)
  for (const call of toolCalls) bytes += FRAME_BYTES + call.name.length + bytesOf(call.arguments)
  return bytes
}

/** The size of a message in a model request. */
export function messageBytes(message: Message): number {
  return message.role === 'assistant' ? replyBytes(message) : bytesOf(message.content)
}

/** Estimates the tokens of a message in a model request. */
export function messageTokens(message: Message): number {
  return tokensIn(messageBytes(message))
}

const toolBytes = new WeakMap<object, number>()

/** Estimates the tokens of a request's system prompt and tools. */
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

/**
 * The highest limit for each size that brings their sum within `total`. Small items so stay whole.
 * Undefined if the sizes fit as they are.
 *
 * @example
 * fairShare([10, 500, 900], 410) // 200
 */
export function fairShare(sizes: readonly number[], total: number): number | undefined {
  let left = total
  for (const [index, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (sizes.length - index))
    if (size > share) return Math.max(share, 0)
    left -= size
  }
  return undefined
}

/** Estimates a JSON value's size in memory, to bound a buffer or cache. It scans no string. */
export function memoryBytes(value: unknown): number {
  if (typeof value === 'string') return 16 + value.length
  if (typeof value !== 'object' || value === null) return 8
  let bytes = 32
  for (const item of Array.isArray(value) ? value : Object.values(value)) bytes += memoryBytes(item)
  return bytes
}
