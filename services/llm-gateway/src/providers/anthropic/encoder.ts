import type {
  ContentBlockParam,
  ImageBlockParam,
  TextBlockParam,
} from '@anthropic-ai/sdk/resources/messages'
import type { Content, JsonObject } from '@drover/contracts/content'
import { parseJson } from '@drover/contracts/json'
import type { Message, RequestHeader } from '@drover/contracts/llm'
import {
  CACHE_MARK,
  CONTINUE,
  type Encoder,
  extraFields,
  filled,
  isObject,
  openRequest,
  toJson,
  wireArguments,
  wireCallId,
} from '../protocol.ts'
import type { Settings } from '../settings.ts'
import { type Toolset, wireName } from '../tools.ts'
import type { KeptBlock } from './decoder.ts'

const CACHE = { type: 'ephemeral' }
const MIN_BUDGET = 1024

const textBlocks = (text: string): TextBlockParam[] =>
  /\S/.test(text) ? [{ type: 'text', text }] : []

function blocksOf(content: Content): (TextBlockParam | ImageBlockParam)[] {
  const blocks =
    typeof content === 'string'
      ? textBlocks(content)
      : content.flatMap((part): (TextBlockParam | ImageBlockParam)[] =>
          part.type === 'text'
            ? textBlocks(part.text)
            : [
                {
                  type: 'image',
                  source: { type: 'base64', media_type: part.mediaType, data: part.data ?? '' },
                },
              ],
        )
  return blocks.length > 0 ? blocks : textBlocks(filled(''))
}

/** A thinking budget must leave room for the answer, and be at least `MIN_BUDGET`. */
function fitBudget(thinking: unknown, maxTokens: number): unknown {
  if (!isObject(thinking) || typeof thinking.budget_tokens !== 'number') return thinking
  const budget = Math.min(thinking.budget_tokens, Math.floor(maxTokens * 0.75))
  return budget < MIN_BUDGET ? undefined : { ...thinking, budget_tokens: budget }
}

function fieldsOf(header: RequestHeader, settings: Settings, tools: Toolset): JsonObject {
  const { route, params, system } = header
  const maxTokens = params.maxTokens ?? settings.maxTokens ?? MIN_BUDGET
  const extra = extraFields(header, settings, tools)
  const thinking = fitBudget(extra.thinking, maxTokens)
  const sampled = settings.sampling && !(isObject(thinking) && thinking.type !== 'disabled')
  return {
    model: route.model,
    stream: true,
    max_tokens: maxTokens,
    // This cache breakpoint moves to the end of each request. The one on the system prompt serves
    // every session of the agent.
    cache_control: settings.cacheMarks ? undefined : CACHE,
    system: /\S/.test(system) ? [{ type: 'text', text: system, cache_control: CACHE }] : undefined,
    // The API accepts either `temperature` or `top_p`, and no temperature above 1.
    ...(sampled &&
      (params.temperature === undefined
        ? { top_p: params.topP }
        : { temperature: Math.min(params.temperature, 1) })),
    stop_sequences: params.stop?.length ? params.stop : undefined,
    ...extra,
    thinking,
  }
}

/**
 * Merges adjacent messages of one role, since all of a step's results must be in the one message
 * that follows it.
 */
export class AnthropicEncoder implements Encoder {
  readonly head: string
  readonly #provider: string
  readonly #replays: boolean
  readonly #mark: string
  #role: 'user' | 'assistant' | undefined

  constructor(header: RequestHeader, settings: Settings, tools: Toolset) {
    this.#provider = header.route.provider
    this.#replays = settings.reasoningReplay === 'thinking'
    this.#mark = settings.cacheMarks ? CACHE_MARK : ''
    if (tools.schemas.length > 0)
      tools.json ??= toJson(
        tools.schemas.map(({ name, description, inputSchema }) => ({
          name,
          description,
          input_schema: inputSchema,
          eager_input_streaming: settings.eagerToolInput || undefined,
        })),
      )
    this.head = openRequest(fieldsOf(header, settings, tools), tools.json)
  }

  /** Leaves the message's last block open, so that `tail` can put a cache mark in it. */
  add(message: Message): string {
    const role = message.role === 'assistant' ? 'assistant' : 'user'
    const opening =
      role === this.#role ? '},' : `${this.#role ? '}]},' : ''}{"role":"${role}","content":[`
    this.#role = role
    return opening + toJson(this.#blocks(message)).slice(1, -2)
  }

  tail(paused: JsonObject[] = []): string {
    const more = [
      ...(this.#role === 'assistant' ? [{ role: 'user', content: CONTINUE }] : []),
      ...(paused.length > 0 ? [{ role: 'assistant', content: paused }] : []),
    ]
    const closing = this.#role ? `${this.#mark}}]}` : ''
    return `${[closing, ...more.map(toJson)].join(',')}]}`
  }

  #blocks(message: Message): ContentBlockParam[] {
    if (message.role === 'user') return blocksOf(message.content)
    if (message.role === 'tool') {
      const { callId, content, isError } = message
      return [
        {
          type: 'tool_result',
          tool_use_id: wireCallId(callId),
          content: blocksOf(content),
          is_error: isError || undefined,
        },
      ]
    }
    let { text, reasoning = '' } = message
    const calls = message.toolCalls.map(
      ({ callId, name, arguments: json }): ContentBlockParam => ({
        type: 'tool_use',
        id: wireCallId(callId),
        name: wireName(name),
        input: parseJson(wireArguments(json)),
      }),
    )
    const kept = this.#replays ? message.extras?.[this.#provider] : undefined
    const blocks = ((Array.isArray(kept) ? kept : []) as KeptBlock[]).flatMap(
      (block): ContentBlockParam[] => {
        if (block.type === 'tool_use') return calls.splice(0, 1)
        if (block.type !== 'text' && block.type !== 'thinking') return [block]
        const piece = (block.type === 'text' ? text : reasoning).slice(0, block.length)
        if (block.type === 'text') {
          text = text.slice(block.length)
          return textBlocks(piece)
        }
        reasoning = reasoning.slice(block.length)
        return block.signature
          ? [{ type: 'thinking', thinking: piece, signature: block.signature }]
          : []
      },
    )
    blocks.push(...textBlocks(text), ...calls)
    // A truncated reply may end in a thinking block, which the API rejects.
    return blocks.slice(
      0,
      blocks.findLastIndex(({ type }) => type === 'text' || type === 'tool_use') + 1,
    )
  }
}
