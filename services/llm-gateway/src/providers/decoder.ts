import type { JsonObject } from '@drover/contracts/content'
import type { FinishReason, StreamChunk, Usage } from '@drover/contracts/llm'
import { ProviderError } from './failures.ts'
import type { Toolset } from './tools.ts'

/** What a reply holds besides its text. The values under `kept` and `extras` go back unchanged. */
export interface Ending {
  calls: { name: string; arguments: string; extras?: unknown }[]
  usage: Usage | undefined
  kept: unknown
}

/** Decodes the events of one reply. A subclass reads one protocol's events. */
export abstract class Decoder {
  /** True once the last event has arrived. */
  done = false
  /**
   * True while the model writes a call or thinks. Servers may hold those back for minutes, and send
   * only pings.
   */
  busy = false
  protected finish: FinishReason | undefined
  readonly #provider: string
  readonly #tools: Toolset

  constructor(provider: string, tools: Toolset) {
    this.#provider = provider
    this.#tools = tools
  }

  /** Appends one event's content to `chunks`. Throws a `ProviderError` if the event is an error. */
  abstract read(payload: string, chunks: StreamChunk[]): void

  protected abstract ending(): Ending

  /**
   * True once the finish reason has arrived. If the stream breaks after that, only the usage is
   * lost.
   */
  get finished(): boolean {
    return this.finish !== undefined
  }

  /**
   * If the provider paused the reply, returns the part so far in its wire format, and gets ready to
   * read the rest from another stream.
   */
  resume(): JsonObject[] | undefined {
    return undefined
  }

  /** The final chunks: tool calls, the usage and, unless the stream was truncated, `finish`. */
  end(): StreamChunk[] {
    const { calls, usage, kept } = this.ending()
    const chunks = calls.map(
      (call, index): StreamChunk => ({
        type: 'tool-call',
        index,
        name: this.#tools.nameOf(call.name),
        arguments: call.arguments,
        extras: this.#extras(call.extras),
      }),
    )
    if (usage) chunks.push({ type: 'usage', usage })
    if (this.done || this.finished)
      chunks.push({ type: 'finish', reason: this.finish ?? 'stop', extras: this.#extras(kept) })
    return chunks
  }

  #extras(value: unknown): JsonObject | undefined {
    return value ? { [this.#provider]: value } : undefined
  }
}

/**
 * Appends text to the last chunk if it has the same type, so that one socket read gives one chunk.
 */
export function addText(chunks: StreamChunk[], type: 'text' | 'reasoning', text: string): void {
  const last = chunks[chunks.length - 1]
  if (last?.type === type) last.text += text
  else chunks.push({ type, text })
}

const BROKEN = /error|fail|abort|cancel|timeout|pause|malformed|unexpected|insufficient/i
const CUT_SHORT = /length|max_|context_window|token_limit|deadline/i
const FILTERED = /filter|safety|sensitive|recitation|prohibited|blocklist|refusal|guardrail|spii/i

/**
 * Maps any provider's reason for ending a reply, since routers pass on those of other protocols.
 * Throws if the reply must be discarded. The reason does not show whether there are calls: servers
 * say `stop` with calls, and `tool_calls` without.
 */
export function finishOf(reason: string): FinishReason {
  if (reason === 'stop' || reason === 'tool_calls') return 'stop'
  if (BROKEN.test(reason)) throw new ProviderError(`the reply ended with the reason "${reason}"`)
  if (CUT_SHORT.test(reason)) return 'max-tokens'
  return FILTERED.test(reason) ? 'content-filter' : 'stop'
}

/**
 * Normalises a token count. Servers send null, fractions and negative numbers for counts that they
 * lack.
 */
export function count(value: unknown): number {
  return typeof value === 'number' && value > 0 && value < 1e12 ? Math.round(value) : 0
}

/** The fields of a usage in which OpenRouter and xAI say what they charged. */
export interface Charge {
  cost?: unknown
  is_byok?: boolean
  cost_details?: { upstream_inference_cost?: number | null } | null
  cost_in_usd_ticks?: number
}

const TICKS_PER_DOLLAR = 1e10

/** The US dollars that the provider says a reply cost. */
export function costOf(charge: Charge): number | undefined {
  const { cost = Number(charge.cost_in_usd_ticks ?? Number.NaN) / TICKS_PER_DOLLAR } = charge
  // With the customer's own key, `cost` is only the router's fee.
  const upstream = (charge.is_byok && charge.cost_details?.upstream_inference_cost) || 0
  const total = typeof cost === 'number' ? cost + Number(upstream) : Number.NaN
  return total >= 0 && Number.isFinite(total) ? total : undefined
}

/** Builds a usage from a provider's counts. Returns undefined if it counted no input. */
export function usageOf(
  tokens: Record<'input' | 'output' | 'cached' | 'written' | 'reasoning', unknown>,
  cost: number | undefined,
): Usage | undefined {
  const usage: Usage = { inputTokens: count(tokens.input), outputTokens: count(tokens.output) }
  if (count(tokens.cached)) usage.cachedInputTokens = count(tokens.cached)
  if (count(tokens.written)) usage.cacheWriteTokens = count(tokens.written)
  if (count(tokens.reasoning)) usage.reasoningTokens = count(tokens.reasoning)
  if (cost !== undefined) usage.cost = cost
  return usage.inputTokens > 0 ? usage : undefined
}
