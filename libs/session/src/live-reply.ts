import type { SessionEvent } from '@drover/contracts/events'
import type { Delta } from '@drover/contracts/live'

/** What one event or delta added to the reply. */
export interface Growth {
  text: string
  reasoning: string
  /** If true, discard all earlier text of this step, for example because its request failed. */
  voided: boolean
}

/**
 * Assembles the reply that the model is writing, from a session's live events and deltas. Deltas can
 * be lost, or repeated after a reconnect. The pieces that `apply` returns still add up to exactly
 * the committed message.
 */
export class LiveReply {
  text = ''
  reasoning = ''

  /** Returns what the item added, or undefined if it does not concern the reply. */
  apply(item: SessionEvent | Delta): Growth | undefined {
    switch (item.type) {
      case 'agent/assistant-stream': {
        const growth = { text: '', reasoning: '', voided: false }
        for (const kind of ['text', 'reasoning'] as const) {
          const known = this[kind].length - item.data.offset[kind]
          if (known >= 0) growth[kind] = item.data[kind].slice(known)
          this[kind] += growth[kind]
        }
        return growth
      }
      case 'assistant/message': {
        const { text, reasoning = '' } = item.data
        const voided = !text.startsWith(this.text) || !reasoning.startsWith(this.reasoning)
        if (voided) this.#forget()
        const growth = {
          text: text.slice(this.text.length),
          reasoning: reasoning.slice(this.reasoning.length),
          voided,
        }
        this.#forget()
        return growth
      }
      case 'assistant/attempt':
      case 'step/end':
        return this.#forget() ? { text: '', reasoning: '', voided: true } : undefined
      default:
        return undefined
    }
  }

  /** Clears the reply. True if it had any text. */
  #forget(): boolean {
    const had = this.text !== '' || this.reasoning !== ''
    this.text = this.reasoning = ''
    return had
  }
}
