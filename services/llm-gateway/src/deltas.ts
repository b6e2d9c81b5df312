import type { AssistantDelta } from '@drover/contracts/live'
import type { ModelReply } from '@drover/contracts/llm'
import type { ModelCall } from '@drover/contracts/work'

const COALESCE_MS = 20

/** The live view of one attempt: whatever text is new, at most every 20 ms. */
export class LiveText {
  readonly #call: ModelCall
  readonly #reply: ModelReply
  readonly #send: (delta: AssistantDelta) => void
  #offset = { text: 0, reasoning: 0 }
  #sentAt = 0
  #timer: NodeJS.Timeout | undefined

  constructor(call: ModelCall, reply: ModelReply, send: (delta: AssistantDelta) => void) {
    this.#call = call
    this.#reply = reply
    this.#send = send
  }

  grew(): void {
    if (this.#timer) return
    const wait = this.#sentAt + COALESCE_MS - performance.now()
    if (wait > 0) this.#timer = setTimeout(this.flush, wait)
    else this.flush()
  }

  readonly flush = (): void => {
    clearTimeout(this.#timer)
    this.#timer = undefined
    const { text, reasoning = '' } = this.#reply
    const offset = this.#offset
    if (text.length === offset.text && reasoning.length === offset.reasoning) return
    this.#offset = { text: text.length, reasoning: reasoning.length }
    this.#sentAt = performance.now()
    const { session, turn, step, attempt, at } = this.#call
    const data = { turn, step, attempt, at, text: text.slice(offset.text), reasoning: reasoning.slice(offset.reasoning), offset }
    this.#send({ type: 'agent/assistant-stream', session: session.id, data })
  }
}
