import type { JsonObject } from '@drover/contracts/content'
import { hasExactNumber, parseJson } from '@drover/contracts/json'
import type { FinishReason, StreamChunk, Usage } from '@drover/contracts/llm'
import type { CompletionUsage } from 'openai/resources'
import { ProviderError } from '../failures.ts'
import { addText, count, type Decoder } from '../protocol.ts'
import type { Toolset } from '../tools.ts'
import { type CallDelta, Calls } from './calls.ts'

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

type WireUsage = Partial<CompletionUsage> & {
  prompt_cache_hit_tokens?: number
  cached_tokens?: number
  prompt_tokens_details?: { cache_write_tokens?: number } | null
}

interface Chunk {
  object?: string
  error?: unknown
  choices?:
    | {
        delta?: Delta | null
        message?: Delta
        finish_reason?: string | null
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

function usageOf(wire: WireUsage): Usage | undefined {
  const inputTokens = count(wire.prompt_tokens)
  // xAI and Gemini count reasoning in the total, but not in the completion.
  const outputTokens = Math.max(
    count(wire.completion_tokens),
    count(wire.total_tokens) - inputTokens,
  )
  if (inputTokens === 0) return undefined
  const usage: Usage = { inputTokens, outputTokens }
  const cached = count(
    wire.prompt_tokens_details?.cached_tokens ?? wire.prompt_cache_hit_tokens ?? wire.cached_tokens,
  )
  const written = count(wire.prompt_tokens_details?.cache_write_tokens)
  const reasoning = count(wire.completion_tokens_details?.reasoning_tokens)
  if (cached) usage.cachedInputTokens = cached
  if (written) usage.cacheWriteTokens = written
  if (reasoning) usage.reasoningTokens = reasoning
  return usage
}

/**
 * The reason does not show whether there are calls: servers say `stop` with calls, and `tool_calls`
 * without.
 */
function finishOf(reason: string): FinishReason {
  if (reason === 'stop' || reason === 'tool_calls') return 'stop'
  if (/error|abort|malformed|insufficient/i.test(reason))
    throw new ProviderError(`the reply ended with the reason "${reason}"`)
  if (/length|max_tokens|context_window/i.test(reason)) return 'max-tokens'
  return /filter|safety|sensitive|recitation|prohibited|blocklist|refusal/i.test(reason)
    ? 'content-filter'
    : 'stop'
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

export class ChatDecoder implements Decoder {
  done = false
  readonly #provider: string
  readonly #tools: Toolset
  readonly #calls = new Calls()
  #details: JsonObject[] | undefined
  #usage: Usage | undefined
  #finish: FinishReason | undefined

  constructor(provider: string, tools: Toolset) {
    this.#provider = provider
    this.#tools = tools
  }

  get finished(): boolean {
    return this.#finish !== undefined
  }

  read(payload: string, chunks: StreamChunk[]): void {
    if (payload.startsWith('[DONE]')) {
      this.done = true
      return
    }
    const chunk: Chunk = JSON.parse(payload) ?? {}
    const choice = chunk.choices?.[0]
    // Usage is a running total, so the last one wins.
    const usage = chunk.usage ?? choice?.usage ?? chunk.x_groq?.usage
    if (usage) this.#usage = usageOf(usage) ?? this.#usage
    const error = chunk.error || choice?.error || chunk.x_groq?.error
    if (error || chunk.object === 'error')
      throw new ProviderError(error ? JSON.stringify({ error }) : payload)

    const delta = choice?.delta ?? choice?.message
    if (delta) {
      readText(chunks, 'reasoning', delta.reasoning_content || delta.reasoning)
      readText(chunks, 'text', delta.content || delta.refusal)
      if (delta.tool_calls)
        for (const call of exactCalls(payload) ?? delta.tool_calls) this.#calls.add(call)
      if (delta.reasoning_details) for (const detail of delta.reasoning_details) this.#keep(detail)
    }
    // A later `stop` does not override `length`, since the calls may be truncated.
    if (choice?.finish_reason && (this.#finish ?? 'stop') === 'stop')
      this.#finish = finishOf(choice.finish_reason)
  }

  end(): StreamChunk[] {
    const calls = this.#calls.list
    const chunks = calls.map(
      ({ name, arguments: { text }, extras }, index): StreamChunk => ({
        type: 'tool-call',
        index,
        name: this.#tools.nameOf(name),
        arguments: text,
        extras: extras ? { [this.#provider]: extras } : undefined,
      }),
    )
    if (this.#usage) chunks.push({ type: 'usage', usage: this.#usage })
    const kept: KeptReasoning | undefined = this.#details && {
      details: this.#details,
      ids: calls.map(({ id }) => id),
    }
    if (this.done || this.finished)
      chunks.push({
        type: 'finish',
        reason: this.#finish ?? 'stop',
        extras: kept && { [this.#provider]: kept },
      })
    return chunks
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
