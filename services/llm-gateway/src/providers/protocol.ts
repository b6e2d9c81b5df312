import { hash } from 'node:crypto'
import type { Content, JsonObject } from '@drover/contracts/content'
import { parseJson } from '@drover/contracts/json'
import type { Message, RequestHeader, StreamChunk } from '@drover/contracts/llm'
import type { Settings } from './settings.ts'
import type { Toolset } from './tools.ts'

/** One provider wire format. The adapter does everything that the formats have in common. */
export interface Protocol {
  /**
   * The URL and headers, as the provider's SDK builds them. They are the same for every request, so
   * the result is cached.
   */
  address(
    baseUrl: string,
    apiKey: string | undefined,
  ): Promise<{ url: string; req: { headers: Headers } }>
  encoder(header: RequestHeader, settings: Settings, tools: Toolset): Encoder
  decoder(provider: string, tools: Toolset): Decoder
}

/** Encodes a request as pieces of JSON text, so that the next request only appends to them. */
export interface Encoder {
  /** The text before the first message. */
  readonly head: string
  /** Encodes one message. Its images must have their `data` loaded. */
  add(message: Message, next: Message | undefined): string
  /** The text that ends the request after the messages so far. */
  tail(): string
}

/** Decodes the events of one reply. */
export interface Decoder {
  /** Appends one event's content to `chunks`. Throws a `ProviderError` if the event is an error. */
  read(payload: string, chunks: StreamChunk[]): void
  /**
   * True once the finish reason has arrived. If the stream breaks after that, only the usage is
   * lost.
   */
  readonly finished: boolean
  /** True once the last event has arrived. */
  readonly done: boolean
  /**
   * The final chunks: complete tool calls, the usage and, unless the stream was truncated,
   * `finish`.
   */
  end(): StreamChunk[]
}

/** Sent as a user message, since no provider accepts a request that ends with the model's own. */
export const CONTINUE = 'Continue.'

/** JSON with lone surrogates replaced, since providers reject them. */
export function toJson(value: unknown): string {
  const json = JSON.stringify(value)
  return json.includes('\\ud')
    ? json.replace(/\\\\|\\ud[89a-f]../g, (found) => (found.length > 2 ? '\ufffd' : found))
    : json
}

/**
 * The start of a request's JSON, up to the opening of its list of messages. Null fields are left
 * out.
 */
export function openRequest(fields: JsonObject, tools: string | undefined): string {
  const json = toJson(
    Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null)),
  )
  return `${json.slice(0, -1)},${tools ? `"tools":${tools},` : ''}"messages":[`
}

/** The fields that the settings add for this request. */
export function extraFields(
  { params }: RequestHeader,
  settings: Settings,
  tools: Toolset,
): JsonObject {
  const effort = params.reasoningEffort && settings.efforts?.[params.reasoningEffort]
  return { ...settings.body, ...(tools.schemas.length > 0 && settings.bodyWithTools), ...effort }
}

export function wireCallId(callId: string, short?: boolean): string {
  if (!short && /^[\w-]{1,40}$/.test(callId)) return callId
  return hash('sha256', callId, 'base64').replace(/\W/g, '').slice(0, 9)
}

export function parseObject(json: string): JsonObject | undefined {
  try {
    const value = JSON.parse(json)
    return isObject(value) ? value : undefined
  } catch {
    return undefined
  }
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/**
 * Makes a past call's arguments safe to send. Servers parse them, so invalid JSON would fail every
 * later request.
 */
export function wireArguments(json: string): string {
  if (!parseObject(json)) return toJson({ invalid_arguments: json })
  return /\\ud/i.test(json) || !json.isWellFormed() ? toJson(parseJson(json)) : json
}

export function hasImage(content: Content): boolean {
  return typeof content !== 'string' && content.some(({ type }) => type === 'image')
}

/** Several providers refuse a message that is blank. */
export function filled(text: string): string {
  return /\S/.test(text) ? text : '(empty)'
}

/**
 * Appends text to the last chunk if it has the same type, so that one socket read gives one chunk.
 */
export function addText(chunks: StreamChunk[], type: 'text' | 'reasoning', text: string): void {
  const last = chunks[chunks.length - 1]
  if (last?.type === type) last.text += text
  else chunks.push({ type, text })
}

/**
 * Normalises a token count. Servers send null, fractions and negative numbers for counts that they
 * lack.
 */
export function count(value: unknown): number {
  return typeof value === 'number' && value > 0 && value < 1e12 ? Math.round(value) : 0
}
