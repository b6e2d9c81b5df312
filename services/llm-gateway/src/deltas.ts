import type { AssistantDelta } from '@drover/contracts/live'
import type { ModelCall } from '@drover/contracts/work'

const COALESCE_MS = 20

/** Batches one attempt's new text into live deltas, at most one every 20 ms. */
export class LiveText {
  readonly #call: ModelCall
  readonly #send: (delta: AssistantDelta) => void
  /** Kept apart from the reply, since slicing the end off a growing string copies all of it. */
  readonly #unsent = { text: '', reasoning: '' }
  #offset = { text: 0, reasoning: 0 }
  #sentAt = 0
  #timer: NodeJS.Timeout | undefined

  constructor(call: ModelCall, send: (delta: AssistantDelta) => void) {
    this.#call = call
    this.#send = send
  }

  add(kind: 'text' | 'reasoning', text: string): void {
    this.#unsent[kind] += text
    if (this.#timer) return
    const wait = this.#sentAt + COALESCE_MS - performance.now()
    if (wait > 0) this.#timer = setTimeout(this.flush, wait)
    else this.flush()
  }

  readonly flush = (): void => {
    clearTimeout(this.#timer)
    this.#timer = undefined
    const { text, reasoning } = this.#unsent
    if (!text && !reasoning) return
    const offset = this.#offset
    this.#offset = {
      text: offset.text + text.length,
      reasoning: offset.reasoning + reasoning.length,
    }
    this.#unsent.text = this.#unsent.reasoning = ''
    this.#sentAt = performance.now()
    const { session, turn, step, attempt, at } = this.#call
    this.#send({
      type: 'agent/assistant-stream',
      session: session.id,
      data: { turn, step, attempt, at, text, reasoning, offset },
    })
  }
}
