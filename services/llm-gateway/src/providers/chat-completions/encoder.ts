import { type Content, type JsonObject, type Part, textOf } from '@drover/contracts/content'
import type { Message, RequestHeader } from '@drover/contracts/llm'
import type { ChatCompletionContentPart, ChatCompletionTool } from 'openai/resources'
import {
  CACHE_MARK,
  CONTINUE,
  dataUrl,
  type Encoder,
  extraFields,
  filled,
  hasImage,
  openRequest,
  toJson,
  wireArguments,
  wireCallId,
} from '../protocol.ts'
import type { Settings } from '../settings.ts'
import { type Toolset, wireName } from '../tools.ts'
import type { KeptReasoning } from './decoder.ts'

type WireMessage = JsonObject & { role: Message['role'] | 'system' }

/** Gemini accepts this in place of a signature, on a call that another model made. */
const UNSIGNED = { google: { thought_signature: 'skip_thought_signature_validator' } }

function wireContent(content: Content): string | ChatCompletionContentPart[] {
  if (typeof content === 'string' || !hasImage(content)) return filled(textOf(content))
  return content.flatMap((part): ChatCompletionContentPart[] => {
    if (part.type === 'image') return [{ type: 'image_url', image_url: { url: dataUrl(part) } }]
    return /\S/.test(part.text) ? [{ type: 'text', text: part.text }] : []
  })
}

/** Only a text part can carry a cache mark, so the content must end with one. */
function markable(content: string | ChatCompletionContentPart[]): ChatCompletionContentPart[] {
  if (typeof content === 'string') return [{ type: 'text', text: content }]
  return content.at(-1)?.type === 'text'
    ? content
    : [...content, { type: 'text', text: '[End of the images.]' }]
}

function wireTools({ schemas }: Toolset): ChatCompletionTool[] {
  return schemas.map(({ name, description, inputSchema }) => ({
    type: 'function',
    function: { name, description, parameters: inputSchema },
  }))
}

export class ChatEncoder implements Encoder {
  readonly head: string
  readonly #provider: string
  readonly #settings: Settings
  #role: Message['role'] | 'system' | undefined
  /**
   * A tool message can hold only text, so a step's images follow its last result in a user message.
   */
  #images: Part[] = []
  /** The end of the last message, held back so that `tail` can put a cache mark before it. */
  #closing = ''

  constructor(header: RequestHeader, settings: Settings, tools: Toolset) {
    const { route, params, system } = header
    this.#provider = route.provider
    this.#settings = settings
    if (tools.schemas.length > 0) tools.json ??= toJson(wireTools(tools))
    const fields = {
      model: route.model,
      stream: true,
      stream_options: { include_usage: true },
      [settings.maxTokensField ?? 'max_tokens']: params.maxTokens ?? settings.maxTokens,
      ...(settings.sampling && { temperature: params.temperature, top_p: params.topP }),
      stop: params.stop?.length ? params.stop : undefined,
      ...extraFields(header, settings, tools),
    }
    this.head =
      openRequest(fields, tools.json) +
      (/\S/.test(system) ? this.#input({ role: 'system' }, system) : '')
    // The mark on the system prompt stays, and serves every session of the agent.
    if (this.#closing) this.#closing = CACHE_MARK + this.#closing
  }

  add(message: Message, next: Message | undefined): string {
    if (message.role === 'user') return this.#user(message.content)
    if (message.role === 'assistant') return this.#assistant(message)
    const { callId, name, content } = message
    if (typeof content !== 'string' && hasImage(content))
      this.#images.push(
        { type: 'text', text: `From the result of ${name}:` },
        ...content.filter(({ type }) => type === 'image'),
      )
    const id = wireCallId(callId, this.#settings.shortCallIds)
    const text = textOf(content) || (hasImage(content) ? 'The image follows.' : '')
    const json = this.#input({ role: 'tool', tool_call_id: id }, filled(text))
    return this.#images.length > 0 && next?.role !== 'tool'
      ? json + this.#user(this.#images.splice(0))
      : json
  }

  tail(): string {
    const { cacheMarks } = this.#settings
    if (this.#role !== 'assistant')
      return `${cacheMarks && this.#role !== 'system' ? CACHE_MARK : ''}${this.#closing}]}`
    return `,${toJson({ role: 'user', content: CONTINUE })}]}`
  }

  #user(content: Content): string {
    const bridged =
      this.#settings.alternateRoles && (this.#role === 'user' || this.#role === 'tool')
    const bridge = bridged ? this.#next({ role: 'assistant', content: 'Noted.' }) : ''
    return bridge + this.#input({ role: 'user' }, wireContent(content))
  }

  #assistant({
    text,
    reasoning,
    toolCalls,
    extras,
  }: Extract<Message, { role: 'assistant' }>): string {
    const { reasoningReplay, thoughtSignatures, shortCallIds, nullContent } = this.#settings
    const calls = toolCalls.map((call, index) => ({
      id: wireCallId(call.callId, shortCallIds),
      type: 'function',
      function: { name: wireName(call.name), arguments: wireArguments(call.arguments) },
      extra_content:
        call.extras?.[this.#provider] ?? (thoughtSignatures && index === 0 ? UNSIGNED : undefined),
    }))
    const wire: JsonObject & { role: 'assistant' } = {
      role: 'assistant',
      content: /\S/.test(text) ? text : nullContent ? null : '',
    }
    // DeepSeek refuses a message that lacks the field, even if the model did not think.
    if (reasoningReplay === 'reasoning_content') wire.reasoning_content = reasoning ?? ''
    if (reasoningReplay === 'reasoning') wire.reasoning = reasoning
    if (reasoningReplay === 'reasoning_details') {
      const kept = extras?.[this.#provider] as KeptReasoning | undefined
      // A signature names its call by the provider's id, which is not the one that the call is sent
      // back with.
      const sentIds = new Map(
        kept?.ids?.map((id, index) => [id, calls[index]?.id] as const).reverse(),
      )
      wire.reasoning_details = kept?.details?.map((detail) => ({
        ...detail,
        id: sentIds.get(`${detail.id}`) ?? detail.id,
      }))
    }
    if (calls.length > 0) wire.tool_calls = calls
    return this.#next(wire)
  }

  #input(fields: WireMessage, content: string | ChatCompletionContentPart[]): string {
    if (!this.#settings.cacheMarks) return this.#next({ ...fields, content })
    const json = this.#next({ ...fields, content: markable(content) })
    this.#closing = '}]}'
    return json.slice(0, -this.#closing.length)
  }

  #next(message: WireMessage): string {
    const comma = this.#role ? `${this.#closing},` : ''
    this.#closing = ''
    this.#role = message.role
    return comma + toJson(message)
  }
}
