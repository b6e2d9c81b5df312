import type { ModelFailure, ModelReply, StreamChunk } from '@drover/contracts/llm'
import { NO_USAGE } from '@drover/session/usage'
import { ReplyLimits } from './reply-limits.ts'

/** Assembles a reply from one attempt's chunks. `add` throws once the reply is too large. */
export class ReplyBuilder {
  readonly reply: ModelReply = { text: '', toolCalls: [], usage: NO_USAGE }
  readonly #calls = new Map<number, ModelReply['toolCalls'][number]>()
  readonly #limits = new ReplyLimits()

  /** The characters of text, reasoning and arguments so far. */
  get size(): number {
    return this.#limits.characters
  }

  add(chunk: StreamChunk): void {
    const { reply } = this
    switch (chunk.type) {
      case 'text':
        this.#limits.addText(chunk.text)
        reply.text += chunk.text
        break
      case 'reasoning':
        this.#limits.addText(chunk.text)
        reply.reasoning = (reply.reasoning ?? '') + chunk.text
        break
      case 'tool-call': {
        if (!this.#calls.has(chunk.index)) this.#limits.addCall()
        this.#limits.addText(chunk.arguments)
        const call = this.#calls.get(chunk.index) ?? { name: '', arguments: '' }
        this.#calls.set(chunk.index, call)
        call.name ||= chunk.name ?? ''
        call.arguments += chunk.arguments ?? ''
        if (chunk.extras) call.extras = chunk.extras
        break
      }
      case 'usage':
        reply.usage = chunk.usage
        break
      case 'omitted':
        reply.omitted = chunk.notes
        break
      case 'finish':
        reply.finish = chunk.reason
        reply.extras = chunk.extras
    }
  }

  /** The reply of a stream that ended normally. A truncated or empty reply is a failure. */
  complete(): ModelReply {
    const { reply } = this
    if (!reply.finish)
      return this.fail({
        code: 'TRUNCATED',
        message: "the provider's stream ended before the reply did",
        retryable: true,
      })
    reply.toolCalls = [...this.#calls.values()].map((call) =>
      call.arguments.trim() ? call : { ...call, arguments: '{}' },
    )
    const empty = reply.finish === 'stop' && reply.toolCalls.length === 0 && !/\S/.test(reply.text)
    return empty
      ? this.fail({
          code: 'EMPTY_REPLY',
          message: 'the model replied with neither text nor a tool call',
          retryable: true,
        })
      : reply
  }

  fail(failure: ModelFailure): ModelReply {
    return { ...this.reply, toolCalls: [], finish: undefined, failure }
  }
}
