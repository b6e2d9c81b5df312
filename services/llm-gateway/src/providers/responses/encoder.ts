import { type Content, type JsonObject, textOf } from '@drover/contracts/content'
import type { Message, RequestHeader } from '@drover/contracts/llm'
import type {
  FunctionTool,
  ResponseInputImage,
  ResponseInputItem,
  ResponseInputText,
} from 'openai/resources/responses/responses'
import {
  CONTINUE,
  dataUrl,
  type Encoder,
  extraFields,
  filled,
  hasImage,
  isObject,
  openRequest,
  toJson,
  wireArguments,
  wireCallId,
} from '../protocol.ts'
import type { Settings } from '../settings.ts'
import { type Toolset, wireName } from '../tools.ts'
import { outputLimit, SEPARATOR } from './decoder.ts'
import type { KeptItem, Phase, Span } from './items.ts'

type InputPart = ResponseInputText | ResponseInputImage

function wireContent(content: Content): string | InputPart[] {
  if (typeof content === 'string' || !hasImage(content)) return filled(textOf(content))
  return content.flatMap((part): InputPart[] => {
    if (part.type === 'image')
      return [{ type: 'input_image', image_url: dataUrl(part), detail: 'auto' }]
    return /\S/.test(part.text) ? [{ type: 'input_text', text: part.text }] : []
  })
}

/** Without `strict: false`, the API makes every optional argument a required one. */
function wireTools({ schemas }: Toolset): FunctionTool[] {
  return schemas.map(({ name, description, inputSchema }) => ({
    type: 'function',
    name,
    description,
    parameters: inputSchema,
    strict: false,
  }))
}

function fieldsOf(header: RequestHeader, settings: Settings, tools: Toolset): JsonObject {
  const { route, params, system } = header
  // Presets and rows name the effort as Chat Completions does, so that they serve both protocols.
  const { reasoning_effort: effort, ...extra } = extraFields(header, settings, tools)
  const reasoning = {
    ...(settings.reasoningSummary && { summary: 'auto' }),
    ...(isObject(extra.reasoning) && extra.reasoning),
    ...(typeof effort === 'string' && { effort }),
  }
  return {
    model: route.model,
    stream: true,
    store: false,
    include: settings.reasoningReplay === 'none' ? undefined : ['reasoning.encrypted_content'],
    instructions: /\S/.test(system) ? system : undefined,
    max_output_tokens: outputLimit(params.maxTokens ?? settings.maxTokens),
    ...(settings.sampling && { temperature: params.temperature, top_p: params.topP }),
    ...extra,
    reasoning: extra.reasoning !== null && Object.keys(reasoning).length > 0 ? reasoning : null,
  }
}

/** Sends the whole history with every request, so the provider stores nothing. */
export class ResponsesEncoder implements Encoder {
  readonly head: string
  readonly #provider: string
  readonly #settings: Settings
  #role: Message['role'] | undefined

  constructor(header: RequestHeader, settings: Settings, tools: Toolset) {
    this.#provider = header.route.provider
    this.#settings = settings
    if (tools.schemas.length > 0) tools.json ??= toJson(wireTools(tools))
    this.head = openRequest(fieldsOf(header, settings, tools), tools.json, 'input')
  }

  add(message: Message): string {
    const comma = this.#role ? ',' : ''
    this.#role = message.role
    return comma + toJson(this.#items(message)).slice(1, -1)
  }

  tail(): string {
    if (this.#role !== 'assistant') return ']}'
    return `,${toJson({ type: 'message', role: 'user', content: CONTINUE })}]}`
  }

  #items(message: Message): ResponseInputItem[] {
    if (message.role === 'assistant') return this.#reply(message)
    const content = wireContent(message.content)
    if (message.role === 'user') return [{ type: 'message', role: 'user', content }]
    const id = wireCallId(message.callId, this.#settings.shortCallIds)
    return [{ type: 'function_call_output', call_id: id, output: content }]
  }

  #reply(message: Extract<Message, { role: 'assistant' }>): ResponseInputItem[] {
    const { text, reasoning = '', toolCalls, extras } = message
    const { reasoningReplay, shortCallIds } = this.#settings
    const recorded = (extras?.[this.#provider] as { items?: KeptItem[] } | undefined)?.items ?? []
    const kept = recorded.filter(({ type }) => type !== 'reasoning' || reasoningReplay !== 'none')
    // The API takes reasoning only with the ids of the items after it, and those ids only with it.
    const hasIds = kept.some(({ type }) => type === 'reasoning')
    if (!kept.some(({ type }) => type === 'message')) {
      const firstCall = kept.findIndex(({ type }) => type === 'function_call')
      kept.splice(firstCall < 0 ? kept.length : firstCall, 0, { type: 'message', start: 0 })
    }
    const calls = toolCalls.map(({ callId, name, arguments: json }) => ({
      type: 'function_call' as const,
      call_id: wireCallId(callId, shortCallIds),
      name: wireName(name),
      arguments: wireArguments(json),
    }))
    const starts = kept.flatMap((item) => (item.type === 'message' ? item.start : [])).slice(1)
    let from = 0
    const items = kept.flatMap((item): ResponseInputItem[] => {
      const id = hasIds ? item.id : undefined
      if (item.type === 'function_call') return calls.splice(0, 1).map((call) => ({ ...call, id }))
      if (item.type === 'reasoning') return [reasoningItem(item, reasoning)]
      // A plugin may have changed the text, so the pieces always add up to all of it.
      const to = starts.shift()
      const piece = text.slice(from, to)
      from = to ?? from
      const said = to && piece.endsWith(SEPARATOR) ? piece.slice(0, -SEPARATOR.length) : piece
      return /\S/.test(said) ? [messageItem(said, id, item.phase)] : []
    })
    items.push(...calls)
    // A truncated reply may end in reasoning, which the API rejects.
    return items.slice(0, items.findLastIndex(({ type }) => type !== 'reasoning') + 1)
  }
}

function messageItem(text: string, id: string | undefined, phase?: Phase): ResponseInputItem {
  if (!id) return { type: 'message', role: 'assistant', content: text, phase }
  const content = [{ type: 'output_text' as const, text, annotations: [] }]
  return { type: 'message', role: 'assistant', id, status: 'completed', content, phase }
}

function reasoningItem(
  { id, encrypted, summary, content }: Extract<KeptItem, { type: 'reasoning' }>,
  reasoning: string,
): ResponseInputItem {
  const parts = <Type>(type: Type, spans: Span[]) =>
    spans.map((span) => ({ type, text: reasoning.slice(...span) }))
  return {
    type: 'reasoning',
    // A server that gave no id gets none back.
    id: id as string,
    summary: parts('summary_text' as const, summary),
    content: content.length > 0 ? parts('reasoning_text' as const, content) : undefined,
    encrypted_content: encrypted,
  }
}
