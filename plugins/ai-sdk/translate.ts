import { textOf } from '@drover/contracts/content'
import type { ChatEvent, ChatPause, ChatStop } from '@drover/plugin/http'
import type { Growth } from '@drover/session/live-reply'
import { ASK, isDone, type ToolPart } from './request.ts'

/** One chunk of the UI message stream. */
export type Chunk = { type: string; [field: string]: unknown }

type EventOf<Type> = Extract<ChatEvent, { type: Type }>

const FINISH_REASONS = {
  completed: 'stop',
  'max-tokens': 'length',
  budget: 'length',
  blocked: 'content-filter',
  cancelled: 'other',
  error: 'error',
}

/** A JSON object or array is parsed, so that a page can render it. Other text stays text. */
function parsed(text: string): unknown {
  try {
    return /^\s*[{[]/.test(text) ? JSON.parse(text) : text
  } catch {
    return text
  }
}

/**
 * Translates a response's events into the chunks that build one message.
 *
 * The client runs a call that is available and not `providerExecuted`, and sends the chat again
 * while the last step has an output that is not. So a call is handed over only at the pause that
 * waits for it, and every result is marked. A replay then neither runs a tool twice nor loops.
 */
export class Translator {
  /** The calls that the client had when it sent the request, and that are still as it had them. */
  readonly #held: Map<string, ToolPart>
  /** Every call that the client's message has a part for. */
  readonly #shown: Set<string>
  #step: 'none' | 'writing' | 'calling' = 'none'
  #block: { kind: 'text' | 'reasoning'; id: string } | undefined
  #blocks = 0

  constructor(held: readonly ToolPart[]) {
    this.#held = new Map(held.map((part) => [part.toolCallId, part]))
    this.#shown = new Set(this.#held.keys())
  }

  *translate(event: ChatEvent): Generator<Chunk> {
    switch (event.type) {
      case 'growth':
        return yield* this.#grow(event)
      case 'reply':
        yield* this.#beginStep()
        yield* this.#endBlock()
        this.#step = 'calling'
        return
      case 'call':
        return yield* this.#call(event)
      case 'result':
        return yield* this.#result(event)
      default:
        return yield* this.#stop(event)
    }
  }

  *#beginStep(): Generator<Chunk> {
    if (this.#step === 'writing') return
    if (this.#step === 'calling') yield { type: 'finish-step' }
    this.#step = 'writing'
    yield { type: 'start-step' }
  }

  *#endBlock(): Generator<Chunk> {
    if (this.#block) yield { type: `${this.#block.kind}-end`, id: this.#block.id }
    this.#block = undefined
  }

  *#grow(growth: Growth): Generator<Chunk> {
    if (growth.voided && this.#step === 'writing') {
      this.#block = undefined
      yield { type: 'reset-step' }
    }
    for (const kind of ['reasoning', 'text'] as const) {
      if (!growth[kind]) continue
      if (this.#block?.kind !== kind) {
        yield* this.#endBlock()
        yield* this.#beginStep()
        this.#block = { kind, id: `${kind}-${this.#blocks++}` }
        yield { type: `${kind}-start`, id: this.#block.id }
      }
      yield { type: `${kind}-delta`, id: this.#block.id, delta: growth[kind] }
    }
  }

  #input(toolCallId: string, toolName: string, input: unknown, providerExecuted: boolean): Chunk {
    this.#shown.add(toolCallId)
    this.#held.delete(toolCallId)
    return { type: 'tool-input-available', toolCallId, toolName, input, providerExecuted }
  }

  *#call({ id: toolCallId, name, arguments: text, by }: EventOf<'call'>): Generator<Chunk> {
    if (this.#shown.has(toolCallId)) return
    if (by === 'agent') return yield this.#input(toolCallId, name, parsed(text || '{}'), true)
    this.#shown.add(toolCallId)
    yield { type: 'tool-input-start', toolCallId, toolName: name }
    yield { type: 'tool-input-delta', toolCallId, inputTextDelta: text }
  }

  *#result({ id: toolCallId, content, isError }: EventOf<'result'>): Generator<Chunk> {
    const held = this.#held.get(toolCallId)
    this.#held.delete(toolCallId)
    if (!this.#shown.has(toolCallId) || (held?.providerExecuted && isDone(held))) return
    const result = { toolCallId, providerExecuted: true }
    if (!isError) {
      const output = held?.state === 'output-available' ? held.output : parsed(textOf(content))
      yield { type: 'tool-output-available', ...result, output: output ?? null }
    } else if (held?.approval?.approved === false) yield { type: 'tool-output-denied', toolCallId }
    else yield { type: 'tool-output-error', ...result, errorText: textOf(content) }
  }

  *#ask({ calls, questions, approvals }: ChatPause): Generator<Chunk> {
    const asked = questions.map(({ id, questions }) => ({
      id,
      name: ASK,
      arguments: { questions },
    }))
    for (const { id, name, arguments: input } of [...calls, ...asked]) {
      const held = this.#held.get(id)
      const isHandedOver = held?.state === 'input-available' && !held.providerExecuted
      if (!isHandedOver) yield this.#input(id, name, input, false)
    }
    for (const { id, name, arguments: text, reason } of approvals) {
      yield this.#input(id, name, parsed(text), true)
      yield { type: 'tool-approval-request', approvalId: id, toolCallId: id, reason }
    }
  }

  /** Closes what the client answered for a subagent, whose results are in another session. */
  *#acknowledge(): Generator<Chunk> {
    for (const [toolCallId, part] of this.#held) {
      const isAnswer = isDone(part) && !part.providerExecuted
      if (!isAnswer && part.state !== 'approval-responded') continue
      const output = part.output ?? null
      yield part.approval?.approved === false
        ? { type: 'tool-output-denied', toolCallId }
        : { type: 'tool-output-available', toolCallId, output, providerExecuted: true }
    }
  }

  *#stop(stop: ChatStop): Generator<Chunk> {
    yield* this.#endBlock()
    if (stop.type === 'pause') yield* this.#ask(stop)
    yield* this.#acknowledge()
    if (this.#step !== 'none') yield { type: 'finish-step' }
    if (stop.type === 'pause') return yield { type: 'finish', finishReason: 'tool-calls' }
    if (stop.reason === 'error')
      yield { type: 'error', errorText: `${stop.error?.code}: ${stop.error?.message}` }
    yield { type: 'finish', finishReason: FINISH_REASONS[stop.reason] }
  }
}
