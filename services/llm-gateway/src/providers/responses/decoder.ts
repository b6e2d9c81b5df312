import { parseJson } from '@drover/contracts/json'
import type { ModelParams, StreamChunk, Usage } from '@drover/contracts/llm'
import type { ResponseStreamEvent, ResponseUsage } from 'openai/resources/responses/responses'
import {
  addText,
  type Charge,
  costOf,
  Decoder,
  type Ending,
  finishOf,
  usageOf,
} from '../decoder.ts'
import { ProviderError } from '../failures.ts'
import type { Toolset } from '../tools.ts'
import { type Item, Items, type Passage, type Reference, type WireItem } from './items.ts'
import { StopSequences } from './stop-sequences.ts'

interface WireResponse {
  status?: string
  error?: unknown
  incomplete_details?: { reason?: string } | null
  output?: WireItem[] | null
  usage?: (Partial<ResponseUsage> & Charge) | null
}

/** An event or, from a server that ignores `stream`, the whole response. */
interface WireEvent extends Reference, WireResponse {
  type?: ResponseStreamEvent['type']
  delta?: string
  arguments?: unknown
  content_index?: number
  summary_index?: number
  response?: WireResponse
}

/** Stands between two messages of one reply, and between the parts of its reasoning. */
export const SEPARATOR = '\n\n'

/** The value of `max_output_tokens`. The API refuses one below 16. */
export function outputLimit(maxTokens: number | undefined): number | undefined {
  return maxTokens && Math.max(maxTokens, 16)
}

function passageOf(passages: Map<number, Passage>, index = 0): Passage {
  const passage = passages.get(index) ?? { received: '' }
  passages.set(index, passage)
  return passage
}

export class ResponsesDecoder extends Decoder {
  readonly #items = new Items()
  readonly #limit: number | undefined
  readonly #stops: StopSequences | undefined
  /** The length of the text and of the reasoning so far. */
  readonly #length = { text: 0, reasoning: 0 }
  /** The passage that text was last added to. */
  #writing: Passage | undefined
  #usage: Usage | undefined

  constructor(provider: string, tools: Toolset, { stop, maxTokens }: ModelParams = {}) {
    super(provider, tools)
    this.#limit = outputLimit(maxTokens)
    this.#stops = stop?.length ? new StopSequences(stop) : undefined
  }

  read(payload: string, chunks: StreamChunk[]): void {
    // Some servers send this too. Only a final event shows that the reply is whole.
    if (payload.startsWith('[DONE]')) return
    const event: WireEvent = JSON.parse(payload) ?? {}
    const items = this.#items
    switch (event.type) {
      case 'response.output_text.delta':
      case 'response.refusal.delta':
        this.#say(passageOf(items.find('message', event).content), event.delta, chunks)
        break
      case 'response.reasoning_summary_text.delta': {
        const passage = passageOf(items.find('reasoning', event).summary, event.summary_index)
        this.#think(passage, event.delta, chunks)
        break
      }
      case 'response.reasoning_text.delta':
        this.#think(passageOf(items.find('reasoning', event).content), event.delta, chunks)
        break
      case 'response.function_call_arguments.delta':
        items.addArguments(items.find('function_call', event), event.delta ?? '')
        break
      case 'response.function_call_arguments.done':
        this.#settle(items.find('function_call', event), { arguments: event.arguments }, chunks)
        break
      case 'response.output_item.added':
        if (!event.item?.type) break
        items.add(event.item.type, event)
        this.busy = event.item.type !== 'message'
        break
      case 'response.output_item.done': {
        // Some servers send arguments as an object, whose numbers must stay exact.
        const { item } = parseJson<WireEvent>(payload)
        if (item?.type) this.#settle(items.find(item.type, event), item, chunks)
        break
      }
      case 'response.completed':
      case 'response.incomplete':
      case 'response.failed': {
        const status = event.type.slice('response.'.length)
        this.#close({ status, ...parseJson<WireEvent>(payload).response }, chunks)
        break
      }
      case 'error':
        throw new ProviderError(payload)
      case undefined:
        if (event.error || event.output) this.#close(parseJson<WireResponse>(payload), chunks)
    }
  }

  protected ending(): Ending {
    const calls = this.#items.list
      .filter(({ type }) => type === 'function_call')
      .map((call) => ({ name: call.wire.name ?? '', arguments: call.arguments }))
    return { calls, usage: this.#usage, kept: this.#items.kept() }
  }

  #close(response: WireResponse, chunks: StreamChunk[]): void {
    const { status = 'completed', error, incomplete_details: details, output, usage } = response
    if (usage) {
      const tokens = {
        input: usage.input_tokens,
        output: usage.output_tokens,
        cached: usage.input_tokens_details?.cached_tokens,
        written: usage.input_tokens_details?.cache_write_tokens,
        reasoning: usage.output_tokens_details?.reasoning_tokens,
      }
      this.#usage = usageOf(tokens, costOf(usage))
    }
    // The response repeats the request, whose words must not be taken for the error's.
    if (error) throw new ProviderError(JSON.stringify({ error }))
    const finish = finishOf(details?.reason ?? status)
    this.#settleAll(output ?? [], chunks)
    this.#flush(chunks)
    // llama.cpp says that a reply which reached the limit is completed.
    const isCut = status === 'incomplete' || (this.#limit && usage?.output_tokens === this.#limit)
    this.finish ??= isCut && finish === 'stop' ? 'max-tokens' : finish
    this.done = true
  }

  /** Takes from the final list of items whatever their own events left out. */
  #settleAll(output: WireItem[], chunks: StreamChunk[]): void {
    const streamed = Map.groupBy(this.#items.list, ({ type }) => type)
    for (const wire of output) {
      const type = `${wire.type}`
      const item = streamed.get(type)?.shift()
      // Text that was streamed as one item may be listed as several.
      if (!item && streamed.has(type) && type !== 'function_call') continue
      if (!this.done) this.#settle(item ?? this.#items.add(type, {}), wire, chunks)
    }
  }

  /** Completes an item from its final form, since a server may have sent few deltas or none. */
  #settle(item: Item, wire: WireItem, chunks: StreamChunk[]): void {
    const rest = ({ received }: Passage, whole = ''): string =>
      whole.startsWith(received) ? whole.slice(received.length) : ''
    const content = passageOf(item.content)
    const whole = wire.content?.map?.((part) => part.text ?? part.refusal ?? '').join('')
    if (item.type === 'message') this.#say(content, rest(content, whole), chunks)
    else if (item.type === 'reasoning') {
      // A server may stream its reasoning as one kind and list it as the other.
      const wasStreamed = content.span !== undefined || item.summary.size > 0
      if (!wasStreamed) this.#think(content, whole, chunks)
      for (const [index, { text }] of (content.span ? [] : (wire.summary ?? [])).entries()) {
        const passage = passageOf(item.summary, index)
        this.#think(passage, rest(passage, text), chunks)
      }
    } else if (wire.arguments && !(wire.arguments === '{}' && item.arguments)) {
      const json =
        typeof wire.arguments === 'string' ? wire.arguments : JSON.stringify(wire.arguments)
      this.#items.addArguments(item, json.slice(item.arguments.length))
      item.arguments = json
    }
    this.#items.seal(item, wire)
    item.wire.id ||= wire.id
    item.wire.name ||= wire.name
    item.wire.phase = wire.phase ?? item.wire.phase
  }

  #think(passage: Passage, text: string | undefined, chunks: StreamChunk[]): void {
    if (!text) return
    passage.received += text
    this.#emit('reasoning', passage, text, chunks)
  }

  #say(passage: Passage, text: string | undefined, chunks: StreamChunk[]): void {
    if (!text) return
    passage.received += text
    if (passage !== this.#writing) this.#flush(chunks)
    this.#writing = passage
    this.#emit('text', passage, this.#stops ? this.#stops.pass(text) : text, chunks)
    if (!this.#stops?.reached) return
    this.finish = 'stop'
    this.done = true
  }

  #flush(chunks: StreamChunk[]): void {
    if (this.#stops && this.#writing) this.#emit('text', this.#writing, this.#stops.flush(), chunks)
  }

  #emit(type: 'text' | 'reasoning', passage: Passage, text: string, chunks: StreamChunk[]): void {
    if (!text) return
    const gap = !passage.span && this.#length[type] > 0 ? SEPARATOR : ''
    passage.span ??= [this.#length[type] + gap.length, 0]
    this.#length[type] += gap.length + text.length
    passage.span[1] = this.#length[type]
    addText(chunks, type, gap + text)
  }
}
