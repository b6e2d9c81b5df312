import {
  type AssistantMessage,
  type Event,
  EventType,
  type Message,
  type RunAgentInput,
  type RunFinishedOutcome,
} from '@ag-ui/core'
import { textOf } from '@drover/contracts/content'
import type { ChatCall, ChatEvent, ChatStop } from '@drover/plugin/http'
import type { Growth } from '@drover/session/live-reply'
import { interruptsOf } from './interrupts.ts'

/** Translates the events of one response into AG-UI events. */
export class Translator {
  /** True once the run's final AG-UI event has been produced. */
  #done = false
  readonly #input: RunAgentInput
  /** The messages that the client has, without the model attempt in progress. */
  readonly #messages: Message[]
  /** The message that calls are added to. */
  #reply: AssistantMessage | undefined
  #attempts = 0
  #open: 'text' | 'reasoning' | undefined
  /** Counts the blocks of reasoning. A reply may have several, and each is an AG-UI message. */
  #reasoningBlocks = 0

  constructor(input: RunAgentInput) {
    const { messages } = input
    // A reply that an error or a lost connection cut short is written again.
    const kept = messages.findLastIndex((message) =>
      message.role === 'assistant' ? message.toolCalls?.length : message.role !== 'reasoning',
    )
    this.#input = input
    this.#messages = messages.slice(0, kept + 1)
  }

  get #messageId(): string {
    return `${this.#input.runId}-${this.#attempts}`
  }

  get #reasoningId(): string {
    return `${this.#messageId}-reasoning-${this.#reasoningBlocks}`
  }

  *start(): Generator<Event> {
    yield { type: EventType.RUN_STARTED, ...this.#ids() }
    if (this.#messages.length < this.#input.messages.length) yield this.#snapshot()
  }

  *translate(event: ChatEvent): Generator<Event> {
    switch (event.type) {
      case 'growth':
        return yield* this.#grow(event)
      case 'reply':
        yield* this.#switchTo(undefined)
        this.#reply = { id: this.#messageId, role: 'assistant', content: event.text }
        if (event.text) this.#messages.push(this.#reply)
        this.#attempts++
        return
      case 'call':
        return yield* this.#call(event)
      case 'result': {
        const { id: toolCallId } = event
        if (!this.#isShown(toolCallId)) return
        const result = { role: 'tool' as const, toolCallId, content: textOf(event.content) }
        this.#messages.push({ id: `result-${toolCallId}`, ...result })
        return yield {
          type: EventType.TOOL_CALL_RESULT,
          messageId: `result-${toolCallId}`,
          ...result,
        }
      }
      default:
        return yield* this.#finish(event)
    }
  }

  fail(code: string, message: string): Generator<Event> {
    return this.#end({ type: EventType.RUN_ERROR, code, message })
  }

  #ids(): { threadId: string; runId: string } {
    return { threadId: this.#input.threadId, runId: this.#input.runId }
  }

  *#end(event: Event): Generator<Event> {
    if (this.#done) return
    this.#done = true
    yield* this.#switchTo(undefined)
    yield event
  }

  *#grow({ text, reasoning, voided }: Growth): Generator<Event> {
    if (voided) {
      yield* this.#switchTo(undefined)
      this.#attempts++
      yield this.#snapshot()
    }
    if (reasoning) {
      yield* this.#switchTo('reasoning')
      yield {
        type: EventType.REASONING_MESSAGE_CONTENT,
        messageId: this.#reasoningId,
        delta: reasoning,
      }
    }
    if (text) {
      yield* this.#switchTo('text')
      yield { type: EventType.TEXT_MESSAGE_CONTENT, messageId: this.#messageId, delta: text }
    }
  }

  *#call({ id, name, arguments: json }: ChatCall): Generator<Event> {
    // A resumed run may start with a later call of the reply that the last run brought.
    this.#reply ??= { id: `${this.#input.runId}-calls`, role: 'assistant' }
    const reply = this.#reply
    if (!this.#messages.includes(reply)) this.#messages.push(reply)
    reply.toolCalls = [
      ...(reply.toolCalls ?? []),
      { id, type: 'function', function: { name, arguments: json } },
    ]
    yield {
      type: EventType.TOOL_CALL_START,
      toolCallId: id,
      toolCallName: name,
      parentMessageId: reply.id,
    }
    yield { type: EventType.TOOL_CALL_ARGS, toolCallId: id, delta: json }
    yield { type: EventType.TOOL_CALL_END, toolCallId: id }
  }

  #finish(stop: ChatStop): Generator<Event> {
    if (stop.type === 'end' && stop.reason !== 'completed' && stop.reason !== 'cancelled') {
      const { reason, error } = stop
      return this.fail(error?.code ?? reason, error?.message ?? `the turn ended with ${reason}`)
    }
    const { inputTokens, outputTokens } = stop.usage
    return this.#end({
      type: EventType.RUN_FINISHED,
      ...this.#ids(),
      outcome: this.#outcomeOf(stop),
      usage: [{ inputTokens, outputTokens }],
    })
  }

  #outcomeOf(stop: ChatStop): RunFinishedOutcome {
    if (stop.type === 'end') return { type: stop.reason === 'completed' ? 'success' : 'cancelled' }
    const interrupts = interruptsOf(stop, (call) => this.#isShown(call))
    if (interrupts.length > 0) return { type: 'interrupt', interrupts }
    return { type: 'success', pendingToolCallIds: stop.calls.map(({ id }) => id) }
  }

  #isShown(call: string): boolean {
    const has = (message: Message): boolean =>
      message.role === 'assistant' && !!message.toolCalls?.some(({ id }) => id === call)
    return this.#messages.findLast(has) !== undefined
  }

  #snapshot(): Event {
    return { type: EventType.MESSAGES_SNAPSHOT, messages: [...this.#messages] }
  }

  *#switchTo(kind: 'text' | 'reasoning' | undefined): Generator<Event> {
    if (this.#open === kind) return
    if (this.#open === 'text')
      yield { type: EventType.TEXT_MESSAGE_END, messageId: this.#messageId }
    if (this.#open === 'reasoning') {
      yield { type: EventType.REASONING_MESSAGE_END, messageId: this.#reasoningId }
      yield { type: EventType.REASONING_END, messageId: this.#reasoningId }
      this.#reasoningBlocks++
    }
    this.#open = kind
    if (kind === 'text')
      yield { type: EventType.TEXT_MESSAGE_START, messageId: this.#messageId, role: 'assistant' }
    if (kind === 'reasoning') {
      yield { type: EventType.REASONING_START, messageId: this.#reasoningId }
      yield {
        type: EventType.REASONING_MESSAGE_START,
        messageId: this.#reasoningId,
        role: 'reasoning',
      }
    }
  }
}
