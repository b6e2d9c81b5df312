import type { EventData, EventType, SessionEvent } from '@drover/contracts/events'
import type { Message, ModelRequest, RequestHeader, ToolCall } from '@drover/contracts/llm'

/** The events that a request depends on. */
export const CONVERSATION_TYPES: readonly EventType[] = [
  'request/header',
  'user/message',
  'assistant/message',
  'tool/result',
  'step/end',
  'compaction/applied',
]

/**
 * The model's view of a log, built one event at a time. A message, once listed, is never changed, so an
 * adapter may cache its wire form, and each request starts with the one before it.
 */
export class Conversation {
  #header: RequestHeader | undefined
  readonly #messages: Message[] = []
  /** Results commit in any order. They are listed together, in the order of their calls, when the step ends. */
  #calls: readonly ToolCall[] = []
  readonly #results = new Map<string, EventData<'tool/result'>>()

  apply(event: SessionEvent): void {
    switch (event.type) {
      case 'request/header':
        this.#header = event.data
        break
      case 'user/message':
        this.#messages.push({ role: 'user', content: event.data.content })
        break
      case 'assistant/message': {
        const { text, reasoning, toolCalls, extras } = event.data
        this.#calls = toolCalls
        // Strict providers refuse a message with neither, on this request and every later one.
        if (/\S/.test(text) || toolCalls.length > 0) {
          this.#messages.push({ role: 'assistant', text, toolCalls, ...(reasoning && { reasoning }), ...(extras && { extras }) })
        }
        break
      }
      case 'tool/result':
        this.#results.set(event.data.callId, event.data)
        break
      case 'step/end':
        this.#listResults()
        break
    }
  }

  /** The request that the log so far stands for. Undefined before the first header. */
  request(): ModelRequest | undefined {
    return this.#header && { ...this.#header, messages: this.#messages.slice() }
  }

  #listResults(): void {
    const notes: string[] = []
    for (const { callId, name } of this.#calls) {
      const result = this.#results.get(callId)
      if (!result) throw new Error(`the log is damaged: a step ended without a result for call ${callId}`)
      this.#messages.push({ role: 'tool', callId, name, content: result.content, isError: result.isError })
      if (result.context) notes.push(...result.context)
    }
    if (notes.length > 0) this.#messages.push({ role: 'user', content: notes.join('\n\n') })
    this.#calls = []
    this.#results.clear()
  }
}

/** The request that produced the `assistant/message` that follows these events. */
export function projectRequest(events: Iterable<SessionEvent>): ModelRequest | undefined {
  const conversation = new Conversation()
  for (const event of events) conversation.apply(event)
  return conversation.request()
}
