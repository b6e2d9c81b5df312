import {
  type Event,
  EventType,
  type Interrupt,
  type Message,
  type RunAgentInput,
} from '@ag-ui/core'
import { textOf } from '@drover/contracts/content'
import type { SessionEvent } from '@drover/contracts/events'
import type { RunItem } from '@drover/plugin/http'
import type { Growth } from '@drover/session/live-reply'
import { interruptOf } from './interrupts.ts'

/** Translates the events and deltas of one run into AG-UI events. */
export class Translator {
  /** True once the run's final AG-UI event has been produced. */
  done = false
  readonly #input: RunAgentInput
  /** The messages that the client has, without the model attempt in progress. */
  readonly #messages: Message[]
  #attempts = 0
  #open: 'text' | 'reasoning' | undefined
  /** Counts the blocks of reasoning. A reply may have several, and each is an AG-UI message. */
  #reasoningBlocks = 0

  constructor(input: RunAgentInput) {
    this.#input = input
    this.#messages = [...input.messages]
  }

  get #messageId(): string {
    return `${this.#input.runId}-${this.#attempts}`
  }

  get #reasoningId(): string {
    return `${this.#messageId}-reasoning-${this.#reasoningBlocks}`
  }

  *translate({ item, growth }: RunItem): Generator<Event> {
    if (growth) yield* this.#grow(growth)
    if (item.type === 'assistant/message') yield* this.#reply(item)
    if (item.type === 'tool/result') {
      const { callId: toolCallId, content } = item.data
      const message = {
        id: `result-${item.seq}`,
        role: 'tool' as const,
        toolCallId,
        content: textOf(content),
      }
      this.#messages.push(message)
      yield {
        type: EventType.TOOL_CALL_RESULT,
        messageId: message.id,
        toolCallId,
        content: message.content,
        role: 'tool',
      }
    }
    if (item.type === 'run/finished' || item.type === 'turn/end') yield* this.finish(item.data)
    const interrupt = 'seq' in item && interruptOf(item)
    if (interrupt) yield* this.interrupt(interrupt)
  }

  interrupt(interrupt: Interrupt): Generator<Event> {
    return this.#end({
      type: EventType.RUN_FINISHED,
      ...this.#ids(),
      outcome: { type: 'interrupt', interrupts: [interrupt] },
    })
  }

  start(): Event {
    return { type: EventType.RUN_STARTED, ...this.#ids() }
  }

  finish({
    reason,
    error,
    usage: { inputTokens, outputTokens },
  }: Omit<SessionEvent<'turn/end'>['data'], 'turn'>): Generator<Event> {
    if (reason !== 'completed' && reason !== 'cancelled')
      return this.fail(error?.code ?? reason, error?.message ?? `the turn ended with ${reason}`)
    const outcome = { type: reason === 'completed' ? 'success' : 'cancelled' } as const
    return this.#end({
      type: EventType.RUN_FINISHED,
      ...this.#ids(),
      outcome,
      usage: [{ inputTokens, outputTokens }],
    })
  }

  fail(code: string, message: string): Generator<Event> {
    return this.#end({ type: EventType.RUN_ERROR, code, message })
  }

  #ids(): { threadId: string; runId: string } {
    return { threadId: this.#input.threadId, runId: this.#input.runId }
  }

  *#end(event: Event): Generator<Event> {
    if (this.done) return
    this.done = true
    yield* this.#switchTo(undefined)
    yield event
  }

  *#grow({ text, reasoning, voided }: Growth): Generator<Event> {
    if (voided) {
      yield* this.#switchTo(undefined)
      this.#attempts++
      yield { type: EventType.MESSAGES_SNAPSHOT, messages: [...this.#messages] }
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

  *#reply({ data: { text, toolCalls } }: SessionEvent<'assistant/message'>): Generator<Event> {
    yield* this.#switchTo(undefined)
    const id = this.#messageId
    for (const { callId: toolCallId, name, arguments: delta } of toolCalls) {
      yield { type: EventType.TOOL_CALL_START, toolCallId, toolCallName: name, parentMessageId: id }
      yield { type: EventType.TOOL_CALL_ARGS, toolCallId, delta }
      yield { type: EventType.TOOL_CALL_END, toolCallId }
    }
    const calls = toolCalls.map(({ callId, name, arguments: args }) => ({
      id: callId,
      type: 'function' as const,
      function: { name, arguments: args },
    }))
    this.#messages.push({
      id,
      role: 'assistant',
      content: text,
      ...(calls.length > 0 && { toolCalls: calls }),
    })
    this.#attempts++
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
