import { hash } from 'node:crypto'
import type { Content, JsonObject } from '@drover/contracts/content'
import { parseJson } from '@drover/contracts/json'
import type { Message, RequestHeader, StreamChunk } from '@drover/contracts/llm'
import type { Settings } from './settings.ts'
import type { Toolset } from './tools.ts'

/** One wire format. The adapter does all that formats have in common. */
export interface Protocol {
  /** The URL and headers, as the provider's SDK makes them. They are the same for every request, so it is asked once. */
  address(
    baseUrl: string,
    apiKey: string | undefined,
  ): Promise<{ url: string; req: { headers: Headers } }>
  encoder(header: RequestHeader, settings: Settings, tools: Toolset): Encoder
  decoder(provider: string, tools: Toolset): Decoder
}

/** Writes a request as pieces of JSON text, so that the next request only adds to them. */
export interface Encoder {
  /** All that stands before the first message. */
  readonly head: string
  /** The images of `message` hold their `data`. */
  add(message: Message, next: Message | undefined): string
  /** What closes the request after the messages so far. */
  tail(): string
}

/** Reads one reply. */
export interface Decoder {
  /** Adds to `chunks` what one event says. Throws a `Refusal` if that is an error. */
  read(payload: string, chunks: StreamChunk[]): void
  /** The model has said why it stopped, so a stream that breaks now has lost nothing but its usage. */
  readonly finished: boolean
  /** The last event has come. */
  readonly done: boolean
  /** What was held back: whole calls, the usage and, unless the stream was cut, `finish`. */
  end(): StreamChunk[]
}

/** No provider takes a request whose last message is the model's own. */
export const CONTINUE = 'Continue.'

/** JSON without the halves of surrogate pairs, which providers refuse. */
export function toJson(value: unknown): string {
  const json = JSON.stringify(value)
  return json.includes('\\ud')
    ? json.replace(/\\\\|\\ud[89a-f]../g, (found) => (found.length > 2 ? '\ufffd' : found))
    : json
}

/** The fields of a request, with its list of messages left open. A field that is null is left out. */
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

/** Servers parse the arguments of earlier calls too, so broken ones would fail every later request. */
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

/** Text that arrived in one read becomes one chunk. */
export function addText(chunks: StreamChunk[], type: 'text' | 'reasoning', text: string): void {
  const last = chunks[chunks.length - 1]
  if (last?.type === type) last.text += text
  else chunks.push({ type, text })
}

/** Servers send null, fractions and negative numbers for counts that they lack. */
export function count(value: unknown): number {
  return typeof value === 'number' && value > 0 && value < 1e12 ? Math.round(value) : 0
}
