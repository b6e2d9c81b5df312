import type { PendingCall } from '@drover/contracts/calls'
import type { ChatEvent, ChatStop } from '@drover/plugin/http'
import { itemId, responseId } from './ids.ts'
import {
  callItem,
  closingText,
  type Envelope,
  messageItem,
  responseOf,
  statusOf,
  textPart,
} from './response.ts'

/** One event of a streamed response, without its `sequence_number`. */
export type StreamEvent = { type: string; [field: string]: unknown }

/** Text and reasoning stream in the same way, under different names. */
const KINDS = {
  text: {
    prefix: 'msg',
    partEvents: 'response.content_part',
    textEvents: 'response.output_text',
    fields: { content_index: 0, logprobs: [] },
    part: textPart,
    item: messageItem,
  },
  reasoning: {
    prefix: 'rs',
    partEvents: 'response.reasoning_summary_part',
    textEvents: 'response.reasoning_summary_text',
    fields: { summary_index: 0 },
    part: (text: string) => ({ type: 'summary_text', text }),
    item: (id: string, summary: object[]) => ({ type: 'reasoning', id, summary }),
  },
} as const

type Kind = keyof typeof KINDS

/** The protocol has only these three last events. The response in them has the exact status. */
const LAST_EVENTS = {
  completed: 'response.completed',
  in_progress: 'response.completed',
  incomplete: 'response.incomplete',
  cancelled: 'response.incomplete',
  failed: 'response.failed',
}

/** Translates a response's events. The tools that the agent runs itself are not shown. */
export class Translator {
  readonly #envelope: Envelope
  readonly #isStructured: boolean
  readonly #output: object[] = []
  /** How many items of `#output` belong to replies that are complete. */
  #committed = 0
  /** How many items have been started, including those of failed attempts. */
  #started = 0
  #open: { kind: Kind; text: string; at: { item_id: string; output_index: number } } | undefined

  /** Structured output must be validated first, so the model's own text is then left out. */
  constructor(envelope: Envelope, isStructured: boolean) {
    this.#envelope = envelope
    this.#isStructured = isStructured
  }

  *start(): Generator<StreamEvent> {
    const response = responseOf(this.#envelope)
    yield { type: 'response.created', response }
    yield { type: 'response.in_progress', response }
  }

  *translate(event: ChatEvent): Generator<StreamEvent> {
    if (event.type === 'growth') {
      if (event.voided) {
        // Deltas cannot be taken back. Their item ends as incomplete, and is not in the response.
        yield* this.#close('incomplete')
        this.#output.length = this.#committed
      }
      yield* this.#write('reasoning', event.reasoning)
      if (!this.#isStructured) yield* this.#write('text', event.text)
    } else if (event.type === 'reply') {
      yield* this.#close()
      this.#committed = this.#output.length
    } else if (event.type === 'pause' || event.type === 'end') yield* this.#stop(event)
  }

  *#write(kind: Kind, delta: string): Generator<StreamEvent> {
    if (!delta) return
    const { prefix, partEvents, textEvents, fields, part, item } = KINDS[kind]
    if (this.#open?.kind !== kind) {
      yield* this.#close()
      const output_index = this.#started++
      const item_id = itemId(responseId(this.#envelope.position), prefix, output_index)
      this.#open = { kind, text: '', at: { item_id, output_index } }
      const empty = item(item_id, [], 'in_progress')
      yield { type: 'response.output_item.added', output_index, item: empty }
      yield { type: `${partEvents}.added`, ...this.#open.at, ...fields, part: part('') }
    }
    this.#open.text += delta
    yield { type: `${textEvents}.delta`, ...this.#open.at, ...fields, delta }
  }

  *#close(status = 'completed'): Generator<StreamEvent> {
    if (!this.#open) return
    const { kind, text, at } = this.#open
    const { partEvents, textEvents, fields, part, item } = KINDS[kind]
    this.#open = undefined
    yield { type: `${textEvents}.done`, ...at, ...fields, text }
    yield { type: `${partEvents}.done`, ...at, ...fields, part: part(text) }
    yield this.#finish(at.output_index, item(at.item_id, [part(text)], status))
  }

  #finish(output_index: number, item: object): StreamEvent {
    this.#output.push(item)
    return { type: 'response.output_item.done', output_index, item }
  }

  *#call(call: PendingCall): Generator<StreamEvent> {
    const item = callItem(call)
    const output_index = this.#started++
    const at = { item_id: item.id, output_index }
    const empty = { ...item, arguments: '', status: 'in_progress' }
    yield { type: 'response.output_item.added', output_index, item: empty }
    yield { type: 'response.function_call_arguments.delta', ...at, delta: item.arguments }
    const { name, arguments: text } = item
    yield { type: 'response.function_call_arguments.done', ...at, name, arguments: text }
    yield this.#finish(output_index, item)
  }

  *#stop(stop: ChatStop): Generator<StreamEvent> {
    yield* this.#close()
    yield* this.#write('text', closingText(stop, this.#envelope.position) ?? '')
    yield* this.#close()
    if (stop.type === 'pause') for (const call of stop.calls) yield* this.#call(call)
    const response = responseOf(this.#envelope, this.#output, stop)
    yield { type: LAST_EVENTS[statusOf(stop)], response }
  }
}
