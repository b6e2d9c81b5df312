import type { JsonObject } from '@drover/contracts/content'
import { hasExactNumber, parseJson } from '@drover/contracts/json'
import type { StreamChunk, Usage } from '@drover/contracts/llm'
import type { CompletionUsage } from 'openai/resources'
import {
  addText,
  type Charge,
  costOf,
  count,
  Decoder,
  type Ending,
  finishOf,
  usageOf,
} from '../decoder.ts'
import { ProviderError } from '../failures.ts'
import { type CallDelta, Calls } from './calls.ts'
import { Template } from './template.ts'

/** Mistral sends parts where the others send a string. */
type WireText = string | null | { text?: string; thinking?: WireText }[]

interface Delta {
  content?: WireText
  refusal?: string | null
  reasoning?: WireText
  reasoning_content?: WireText
  reasoning_details?: JsonObject[] | null
  tool_calls?: CallDelta[] | null
}

type WireUsage = Partial<CompletionUsage> &
  Charge & {
    cache_creation_input_tokens?: number
    prompt_cache_hit_tokens?: number
    cached_tokens?: number
    prompt_tokens_details?: {
      cache_write_tokens?: number
      cache_creation_input_tokens?: number
    } | null
  }

interface Chunk {
  object?: string
  error?: unknown
  choices?:
    | {
        delta?: Delta | null
        message?: Delta
        finish_reason?: string | null
        native_finish_reason?: string | null
        error?: unknown
        usage?: WireUsage
      }[]
    | null
  usage?: WireUsage | null
  x_groq?: { usage?: WireUsage; error?: unknown }
}

/**
 * OpenRouter's signed reasoning, and the provider's ids of the reply's calls, which it refers to.
 */
export interface KeptReasoning {
  details?: JsonObject[]
  ids: string[]
}

const TEXT_FIELDS = ['content', 'reasoning_content', 'reasoning'] as const

function readUsage(wire: WireUsage): Usage | undefined {
  const details = wire.prompt_tokens_details
  const tokens = {
    input: wire.prompt_tokens,
    // xAI and Gemini count reasoning in the total, but not in the completion.
    output: Math.max(
      count(wire.completion_tokens),
      count(wire.total_tokens) - count(wire.prompt_tokens),
    ),
    cached: details?.cached_tokens ?? wire.prompt_cache_hit_tokens ?? wire.cached_tokens,
    written:
      details?.cache_write_tokens ??
      details?.cache_creation_input_tokens ??
      wire.cache_creation_input_tokens,
    reasoning: wire.completion_tokens_details?.reasoning_tokens,
  }
  return usageOf(tokens, costOf(wire))
}

function readText(
  chunks: StreamChunk[],
  type: 'text' | 'reasoning',
  text: WireText | undefined,
): void {
  if (!text) return
  if (typeof text === 'string') addText(chunks, type, text)
  else if (Array.isArray(text)) {
    for (const part of text) {
      readText(chunks, 'reasoning', part.thinking)
      readText(chunks, type, part.text)
    }
  }
}

/**
 * Parses an event's calls again with exact numbers, since some servers send arguments as an object.
 * Returns undefined if `JSON.parse` rounded no number.
 */
function exactCalls(payload: string): Delta['tool_calls'] {
  const choice = hasExactNumber(payload) ? parseJson<Chunk>(payload).choices?.[0] : undefined
  return (choice?.delta ?? choice?.message)?.tool_calls
}

export class ChatDecoder extends Decoder {
  readonly #calls = new Calls()
  readonly #template = new Template()
  #details: JsonObject[] | undefined
  #usage: Usage | undefined

  read(payload: string, chunks: StreamChunk[]): void {
    const text = this.#template.match(payload)
    if (text) addText(chunks, this.#template.type, text)
    else if (payload.startsWith('[DONE]')) this.done = true
    else this.#parse(payload, chunks)
  }

  #parse(payload: string, chunks: StreamChunk[]): void {
    const chunk: Chunk = JSON.parse(payload) ?? {}
    const choice = chunk.choices?.[0]
    // Usage is a running total, so the last one wins.
    const usage = chunk.usage ?? choice?.usage ?? chunk.x_groq?.usage
    if (usage) this.#usage = readUsage(usage) ?? this.#usage
    const error = chunk.error || choice?.error || chunk.x_groq?.error
    if (error || chunk.object === 'error')
      throw new ProviderError(error ? JSON.stringify({ error }) : payload)

    const delta = choice?.delta ?? choice?.message
    if (delta) {
      readText(chunks, 'reasoning', delta.reasoning_content || delta.reasoning)
      readText(chunks, 'text', delta.content || delta.refusal)
      if (delta.tool_calls)
        for (const call of exactCalls(payload) ?? delta.tool_calls) this.#calls.add(call)
      this.busy = this.#calls.list.length > 0
      if (delta.reasoning_details) for (const detail of delta.reasoning_details) this.#keep(detail)
    }
    if (choice?.finish_reason) this.#stop(choice.finish_reason, choice.native_finish_reason)
    else if (delta && !usage && this.#template.isLearning) this.#learn(payload, delta)
  }

  #stop(...reasons: (string | null | undefined)[]): void {
    // A later `stop` does not override `length`, since the calls may be truncated. OpenRouter says
    // `stop` for a reason that it does not know, and passes that on as the native one.
    for (const reason of reasons)
      if (reason && (this.finish ?? 'stop') === 'stop') this.finish = finishOf(reason)
  }

  protected ending(): Ending {
    const calls = this.#calls.list
    const kept: KeptReasoning | undefined = this.#details && {
      details: this.#details,
      ids: calls.map(({ id }) => id),
    }
    return {
      calls: calls.map((call) => ({ ...call, arguments: call.arguments.text })),
      usage: this.#usage,
      kept,
    }
  }

  #learn(payload: string, delta: Delta): void {
    if (delta.tool_calls?.length || delta.reasoning_details?.length || delta.refusal) return
    const [field, other] = TEXT_FIELDS.filter((field) => delta[field])
    const text = field && !other && delta[field]
    if (field && typeof text === 'string')
      this.#template.learn(payload, field === 'content' ? 'text' : 'reasoning', field, text)
  }

  /**
   * Joins the pieces of a reasoning block, since its signature is valid only for the whole block.
   */
  #keep(detail: JsonObject): void {
    this.#details ??= []
    const last = this.#details.at(-1)
    const field =
      detail.type === 'reasoning.text'
        ? 'text'
        : detail.type === 'reasoning.summary'
          ? 'summary'
          : undefined
    if (
      field &&
      last &&
      last.type === detail.type &&
      last.index === detail.index &&
      !last.signature
    ) {
      last[field] = `${last[field] ?? ''}${detail[field] ?? ''}`
      if (detail.signature) last.signature = detail.signature
    } else this.#details.push(detail)
  }
}
