import type {
  ContentBlock,
  Message,
  MessageDeltaUsage,
  RawContentBlockDelta,
  RawMessageStreamEvent,
} from '@anthropic-ai/sdk/resources/messages'
import type { JsonObject } from '@drover/contracts/content'
import { parseJson } from '@drover/contracts/json'
import type { StreamChunk } from '@drover/contracts/llm'
import { BYTES_PER_TOKEN } from '@drover/session/size'
import { ReplyLimits } from '../../reply-limits.ts'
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
import { parseObject } from '../protocol.ts'

/**
 * One block of a reply, recorded because signatures depend on the order of blocks. The message
 * holds the text, so only its length is kept here.
 */
export type KeptBlock =
  | { type: 'text'; length: number }
  | { type: 'thinking'; length: number; signature: string }
  | { type: 'tool_use' }
  /** Kept whole. So are the blocks of tools that the provider runs, which have other types. */
  | { type: 'redacted_thinking'; data: string }

/** A block as it began, and what its deltas have added: text, thinking or a call's input. */
interface Block {
  start: ContentBlock
  text: string
  signature: string
}

/** A reply that is paused more often than this ends as if it had reached its token limit. */
const MAX_PAUSES = 10

const noTokens = () => ({ fresh: 0, cached: 0, written: 0, output: 0, reasoning: 0 })

function wireBlock({ start, text, signature }: Block): JsonObject {
  if (start.type === 'text') return { type: 'text', text }
  if (start.type === 'thinking') return { type: 'thinking', thinking: text, signature }
  return { ...start, ...(text && { input: parseObject(text) ?? {} }) }
}

function keptBlock(block: Block): KeptBlock {
  const { start, text, signature } = block
  if (start.type === 'text') return { type: 'text', length: text.length }
  if (start.type === 'thinking') return { type: 'thinking', length: text.length, signature }
  return start.type === 'tool_use' ? { type: 'tool_use' } : (wireBlock(block) as KeptBlock)
}

export class AnthropicDecoder extends Decoder {
  readonly #blocks: Block[] = []
  /** The blocks of the current stream. Indexes start again after a pause. */
  readonly #byIndex = new Map<number, Block>()
  readonly #limits = new ReplyLimits()
  #bill: { tokens: ReturnType<typeof noTokens>; cost?: number } = { tokens: noTokens() }
  /** One for each stream. */
  readonly #bills = [this.#bill]
  #stopReason: string | undefined

  read(payload: string, chunks: StreamChunk[]): void {
    const event: RawMessageStreamEvent | Message | { type: 'error' } = JSON.parse(payload)
    switch (event.type) {
      case 'content_block_delta':
        this.#append(event.index, event.delta, chunks)
        break
      case 'message_start':
        this.#count(event.message.usage)
        break
      case 'content_block_start':
        // This event may hold a call's whole input, whose numbers must stay exact.
        this.#open(event.index, parseJson<typeof event>(payload).content_block, chunks)
        break
      case 'message_delta':
        this.#count(event.usage)
        this.#stop(event.delta.stop_reason)
        break
      case 'message_stop':
        this.done = true
        break
      case 'message':
        // The server ignored `stream`.
        for (const [index, block] of parseJson<Message>(payload).content.entries())
          this.#open(index, block, chunks)
        this.#count(event.usage)
        this.#stop(event.stop_reason)
        this.done = true
        break
      case 'error':
        throw new ProviderError(payload)
    }
  }

  override resume(): JsonObject[] | undefined {
    if (this.#stopReason !== 'pause_turn' || this.finish !== 'max-tokens') return undefined
    if (this.#bills.length > MAX_PAUSES) return undefined
    this.done = this.busy = false
    this.finish = this.#stopReason = undefined
    this.#byIndex.clear()
    this.#bill = { tokens: noTokens() }
    this.#bills.push(this.#bill)
    return this.#blocks
      .filter(({ start, text }) => start.type !== 'text' || /\S/.test(text))
      .map(wireBlock)
  }

  protected ending(): Ending {
    const sum = noTokens()
    let cost: number | undefined
    for (const bill of this.#bills) {
      for (const key of Object.keys(sum) as (keyof typeof sum)[]) sum[key] += bill.tokens[key]
      if (bill.cost !== undefined) cost = (cost ?? 0) + bill.cost
    }
    const usage = usageOf({ ...sum, input: sum.fresh + sum.cached + sum.written }, cost)
    // The output is counted only at the end, but a reply that is cut short is paid for too.
    const written = Math.ceil(this.#limits.characters / BYTES_PER_TOKEN)
    if (usage && !this.#stopReason && !this.done && written > usage.outputTokens)
      Object.assign(usage, { outputTokens: written, estimated: true })
    const plain = this.#blocks.every(({ start }) => ['text', 'tool_use'].includes(start.type))
    return {
      calls: this.#blocks.flatMap(({ start, text }) =>
        start.type === 'tool_use'
          ? { name: start.name, arguments: text || JSON.stringify(start.input) }
          : [],
      ),
      usage,
      kept: plain ? undefined : this.#blocks.map(keptBlock),
    }
  }

  #stop(reason: string | null): void {
    if (!reason) return
    this.#stopReason = reason
    if (reason !== 'pause_turn') this.finish = finishOf(reason)
    // A paused reply with calls goes back with their results, like any other.
    else if (this.#blocks.some(({ start }) => start.type === 'tool_use')) this.finish = 'stop'
    else this.finish = 'max-tokens'
  }

  #open(index: number, start: ContentBlock, chunks: StreamChunk[]): void {
    const block = { start, text: '', signature: '' }
    this.#blocks.push(block)
    this.#byIndex.set(index, block)
    this.busy = start.type !== 'text'
    if (start.type === 'text') this.#write(block, 'text', start.text, chunks)
    else if (start.type === 'thinking') {
      block.signature = start.signature ?? ''
      this.#write(block, 'reasoning', start.thinking, chunks)
    } else if (start.type === 'tool_use') this.#limits.addCall()
    else this.#limits.addText(JSON.stringify(start))
  }

  #append(index: number, delta: RawContentBlockDelta, chunks: StreamChunk[]): void {
    const block = this.#byIndex.get(index)
    if (delta.type === 'text_delta') this.#write(block, 'text', delta.text, chunks)
    else if (delta.type === 'thinking_delta')
      this.#write(block, 'reasoning', delta.thinking, chunks)
    else if (delta.type === 'signature_delta' && block) block.signature += delta.signature
    else if (delta.type === 'input_json_delta' && block) {
      this.#limits.addText(delta.partial_json)
      block.text += delta.partial_json
    }
  }

  #write(
    block: Block | undefined,
    type: 'text' | 'reasoning',
    text: string,
    chunks: StreamChunk[],
  ): void {
    if (!text) return
    this.#limits.addText(text)
    addText(chunks, type, text)
    if (block) block.text += text
  }

  /** Each count is a running total, and a later event may leave it out. */
  #count(usage: (MessageDeltaUsage & Charge) | undefined): void {
    if (!usage) return
    const { tokens } = this.#bill
    tokens.fresh = count(usage.input_tokens) || tokens.fresh
    tokens.cached = count(usage.cache_read_input_tokens) || tokens.cached
    tokens.written = count(usage.cache_creation_input_tokens) || tokens.written
    tokens.output = count(usage.output_tokens) || tokens.output
    tokens.reasoning = count(usage.output_tokens_details?.thinking_tokens) || tokens.reasoning
    this.#bill.cost = costOf(usage) ?? this.#bill.cost
  }
}
