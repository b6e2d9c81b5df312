import type { SessionEvent } from '@drover/contracts/events'
import type { Delta } from '@drover/contracts/live'

/** What an item added to the reply. After `voided`, all that was given since the step began no longer counts. */
export interface Growth {
  text: string
  reasoning: string
  voided: boolean
}

/**
 * The reply that is being written, from a followed log. Deltas may be lost, and start over after a reconnect;
 * the pieces that this gives still add up to exactly the committed message.
 */
export class LiveReply {
  text = ''
  reasoning = ''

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

  /** True if there was anything to forget. */
  #forget(): boolean {
    const had = this.text !== '' || this.reasoning !== ''
    this.text = this.reasoning = ''
    return had
  }
}
