import { hash } from 'node:crypto'
import type { Content, ImagePart, JsonObject } from '@drover/contracts/content'
import { parseJson } from '@drover/contracts/json'
import type { Message, ModelParams, RequestHeader } from '@drover/contracts/llm'
import type { Addressing } from './addressing.ts'
import type { Decoder } from './decoder.ts'
import type { Settings } from './settings.ts'
import type { Toolset } from './tools.ts'

/** One provider wire format. The adapter does everything that the formats have in common. */
export interface Protocol {
  addressing: Addressing
  encoder(header: RequestHeader, settings: Settings, tools: Toolset): Encoder
  decoder(provider: string, tools: Toolset, params?: ModelParams): Decoder
}

/** Encodes a request as pieces of JSON text, so that the next request only appends to them. */
export interface Encoder {
  /** The text before the first message. */
  readonly head: string
  /** Encodes one message. Its images must have their `data` loaded. */
  add(message: Message, next: Message | undefined): string
  /** The text that ends the request after the messages so far, and after a `paused` reply. */
  tail(paused?: JsonObject[]): string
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
export function openRequest(
  fields: JsonObject,
  tools: string | undefined,
  list = 'messages',
): string {
  const json = toJson(
    Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null)),
  )
  return `${json.slice(0, -1)},${tools ? `"tools":${tools},` : ''}"${list}":[`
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

export function dataUrl({ mediaType, data }: ImagePart): string {
  return `data:${mediaType};base64,${data}`
}

/** The last field of a block. It asks the provider to cache the request up to there. */
export const CACHE_MARK = ',"cache_control":{"type":"ephemeral"}'
