import {
  type Event,
  EventType,
  type Interrupt,
  type Message,
  type RunAgentInput,
} from '@ag-ui/core'
import type { Approval } from '@drover/contracts/approvals'
import { textOf } from '@drover/contracts/content'
import type { SessionEvent } from '@drover/contracts/events'
import type { PendingQuestion } from '@drover/contracts/questions'
import type { RunItem } from '@drover/plugin/http'
import type { Growth } from '@drover/session/live-reply'

const APPROVAL_SCHEMA = {
  type: 'object',
  properties: { approved: { type: 'boolean' }, reason: { type: 'string' } },
  required: ['approved'],
}
const ANSWERS_SCHEMA = {
  type: 'object',
  properties: { answers: { type: 'array' } },
  required: ['answers'],
}

/** An interrupt's id is the seq of the event that asked, so the run that resumes needs no state but the log. */
function interruptOf(event: SessionEvent): Interrupt | undefined {
  const id = `${event.seq}`
  if (event.type === 'approval/asked') {
    const { callId, name, reason, expiresAt } = event.data
    const message = reason ?? `Allow ${name}?`
    return {
      id,
      reason: 'tool_call',
      message,
      toolCallId: callId,
      responseSchema: APPROVAL_SCHEMA,
      expiresAt,
      metadata: { arguments: event.data.arguments },
    }
  }
  if (event.type !== 'tool/parked' || event.data.kind !== 'question') return undefined
  return {
    id,
    reason: 'input_required',
    toolCallId: event.data.callId,
    responseSchema: ANSWERS_SCHEMA,
    metadata: { detail: event.data.detail },
  }
}

/** A subagent's wait is in another log. Its id holds the thread's seq to go on from, its kind and its own id. */
export function delegatedInterrupt(seq: number, wait: Approval | PendingQuestion): Interrupt {
  if ('questions' in wait) {
    const metadata = { detail: { questions: wait.questions } }
    return {
      id: `${seq}:question:${wait.id}`,
      reason: 'input_required',
      responseSchema: ANSWERS_SCHEMA,
      metadata,
    }
  }
  const { id, name, reason, expiresAt } = wait
  return {
    id: `${seq}:approval:${id}`,
    reason: 'confirmation',
    message: reason ?? `Allow ${name}?`,
    responseSchema: APPROVAL_SCHEMA,
    expiresAt,
    metadata: { arguments: wait.arguments },
  }
}

/** Turns one run's part of a log into AG-UI events. */
export class Translator {
  /** The run's last event has been given. */
  done = false
  readonly #input: RunAgentInput
  /** What the client has, but for the attempt in progress. */
  readonly #messages: Message[]
  #attempts = 0
  #open: 'text' | 'reasoning' | undefined
  /** Reasoning may come in several stretches, and each is a message. */
  #thoughts = 0

  constructor(input: RunAgentInput) {
    this.#input = input
    this.#messages = [...input.messages]
  }

  get #messageId(): string {
    return `${this.#input.runId}-${this.#attempts}`
  }

  get #thoughtId(): string {
    return `${this.#messageId}-reasoning-${this.#thoughts}`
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
        messageId: this.#thoughtId,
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
      yield { type: EventType.REASONING_MESSAGE_END, messageId: this.#thoughtId }
      yield { type: EventType.REASONING_END, messageId: this.#thoughtId }
      this.#thoughts++
    }
    this.#open = kind
    if (kind === 'text')
      yield { type: EventType.TEXT_MESSAGE_START, messageId: this.#messageId, role: 'assistant' }
    if (kind === 'reasoning') {
      yield { type: EventType.REASONING_START, messageId: this.#thoughtId }
      yield {
        type: EventType.REASONING_MESSAGE_START,
        messageId: this.#thoughtId,
        role: 'reasoning',
      }
    }
  }
}
