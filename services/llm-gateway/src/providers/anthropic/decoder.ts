import type {
  ContentBlock,
  MessageDeltaUsage,
  RawContentBlockDelta,
  RawMessageStreamEvent,
} from '@anthropic-ai/sdk/resources/messages'
import { parseJson } from '@drover/contracts/json'
import type { FinishReason, StreamChunk, Usage } from '@drover/contracts/llm'
import { ReplyLimits } from '../../reply-limits.ts'
import { ProviderError } from '../failures.ts'
import { addText, count, type Decoder } from '../protocol.ts'
import type { Toolset } from '../tools.ts'

/**
 * One block of a reply, recorded because signatures depend on the order of blocks. The message
 * holds the text, so only its length is kept here.
 */
export type KeptBlock =
  | { type: 'text'; length: number }
  | { type: 'thinking'; length: number; signature: string }
  | { type: 'redacted_thinking'; data: string }
  | { type: 'tool_use' }

const FINISHES: Record<string, FinishReason | undefined> = {
  max_tokens: 'max-tokens',
  model_context_window_exceeded: 'max-tokens',
  refusal: 'content-filter',
}

export class AnthropicDecoder implements Decoder {
  done = false
  readonly #provider: string
  readonly #tools: Toolset
  readonly #blocks = new Map<number, KeptBlock>()
  readonly #calls = new Map<number, { name: string; input: unknown; json: string }>()
  readonly #tokens = { fresh: 0, read: 0, written: 0, output: 0, thinking: 0 }
  readonly #limits = new ReplyLimits()
  #finish: FinishReason | undefined

  constructor(provider: string, tools: Toolset) {
    this.#provider = provider
    this.#tools = tools
  }

  get finished(): boolean {
    return this.#finish !== undefined
  }

  read(payload: string, chunks: StreamChunk[]): void {
    const event: RawMessageStreamEvent | { type: 'error' } = JSON.parse(payload)
    switch (event.type) {
      case 'message_start':
        this.#count(event.message.usage)
        break
      case 'content_block_start':
        // This event may hold a call's whole input, whose numbers must stay exact.
        this.#open(event.index, parseJson<typeof event>(payload).content_block, chunks)
        break
      case 'content_block_delta':
        this.#append(event.index, event.delta, chunks)
        break
      case 'message_delta':
        this.#count(event.usage)
        if (event.delta.stop_reason) this.#finish = FINISHES[event.delta.stop_reason] ?? 'stop'
        break
      case 'message_stop':
        this.done = true
        break
      case 'error':
        throw new ProviderError(payload)
    }
  }

  end(): StreamChunk[] {
    const chunks = [...this.#calls].map(
      ([index, { name, input, json }]): StreamChunk => ({
        type: 'tool-call',
        index,
        name: this.#tools.nameOf(name),
        arguments: json || JSON.stringify(input),
      }),
    )
    const { fresh, read, written, output, thinking } = this.#tokens
    const usage: Usage = { inputTokens: fresh + read + written, outputTokens: output }
    if (read) usage.cachedInputTokens = read
    if (written) usage.cacheWriteTokens = written
    if (thinking) usage.reasoningTokens = thinking
    if (usage.inputTokens > 0) chunks.push({ type: 'usage', usage })
    const blocks = [...this.#blocks.values()]
    const extras = blocks.some(({ type }) => type.endsWith('thinking'))
      ? { [this.#provider]: blocks }
      : undefined
    if (this.done || this.finished)
      chunks.push({ type: 'finish', reason: this.#finish ?? 'stop', extras })
    return chunks
  }

  #open(index: number, block: ContentBlock, chunks: StreamChunk[]): void {
    if (block.type === 'text') {
      this.#blocks.set(index, { type: 'text', length: 0 })
      if (block.text) this.#append(index, { type: 'text_delta', text: block.text }, chunks)
    } else if (block.type === 'thinking') {
      this.#blocks.set(index, { type: 'thinking', length: 0, signature: block.signature ?? '' })
      if (block.thinking)
        this.#append(index, { type: 'thinking_delta', thinking: block.thinking }, chunks)
    } else if (block.type === 'redacted_thinking')
      this.#blocks.set(index, { type: block.type, data: block.data })
    else if (block.type === 'tool_use') {
      this.#limits.addCall()
      this.#blocks.set(index, { type: 'tool_use' })
      this.#calls.set(index, { name: block.name, input: block.input, json: '' })
    }
  }

  #append(index: number, delta: RawContentBlockDelta, chunks: StreamChunk[]): void {
    const block = this.#blocks.get(index)
    const call = this.#calls.get(index)
    if (delta.type === 'input_json_delta' && call) {
      this.#limits.addText(delta.partial_json)
      call.json += delta.partial_json
    } else if (delta.type === 'signature_delta' && block?.type === 'thinking')
      block.signature += delta.signature
    else if (delta.type === 'text_delta' || delta.type === 'thinking_delta') {
      const text = delta.type === 'text_delta' ? delta.text : delta.thinking
      if (text) addText(chunks, delta.type === 'text_delta' ? 'text' : 'reasoning', text)
      if (text && block && 'length' in block) block.length += text.length
    }
  }

  /** Each count is a running total, and a later event may leave it out. */
  #count(usage: MessageDeltaUsage | undefined): void {
    const tokens = this.#tokens
    tokens.fresh = count(usage?.input_tokens) || tokens.fresh
    tokens.read = count(usage?.cache_read_input_tokens) || tokens.read
    tokens.written = count(usage?.cache_creation_input_tokens) || tokens.written
    tokens.output = count(usage?.output_tokens) || tokens.output
    tokens.thinking = count(usage?.output_tokens_details?.thinking_tokens) || tokens.thinking
  }
}
