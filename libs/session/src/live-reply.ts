import type { SessionEvent } from '@drover/contracts/events'
import type { AssistantDelta, Delta } from '@drover/contracts/live'

/** What an item added to the reply. After `voided`, all that was given since the step began no longer counts. */
export interface Growth {
  text: string
  reasoning: string
  voided: boolean
}

type Piece = AssistantDelta['data']

/**
 * The reply that is being written, from a session's events and deltas. Deltas may be early, late, repeated or
 * lost; the pieces that this gives still add up to exactly the committed message.
 */
export class LiveReply {
  text = ''
  reasoning = ''
  #at = { turn: 0, step: 0, attempt: 0 }
  #open = false
  /** Deltas travel faster than the events that start their attempts. */
  #early: Piece[] = []

  apply(item: SessionEvent | Delta): Growth | undefined {
    switch (item.type) {
      case 'turn/start':
        this.#at = { turn: item.data.turn, step: 0, attempt: 0 }
        return undefined
      case 'step/start':
        return this.#begin({ ...this.#at, step: item.data.step, attempt: 1 })
      case 'assistant/attempt':
        return this.#begin({ ...this.#at, attempt: item.data.attempt + 1 })
      case 'agent/assistant-stream':
        this.#early.push(item.data)
        return this.#grow(false)
      case 'assistant/message': {
        const { text, reasoning = '' } = item.data
        const voided = !text.startsWith(this.text) || !reasoning.startsWith(this.reasoning)
        const growth = {
          text: text.slice(voided ? 0 : this.text.length),
          reasoning: reasoning.slice(voided ? 0 : this.reasoning.length),
          voided,
        }
        this.#reset()
        return growth
      }
      case 'step/end':
        return this.#reset() ? { text: '', reasoning: '', voided: true } : undefined
      default:
        return undefined
    }
  }

  /** True if there was anything to forget. */
  #reset(): boolean {
    const had = this.text !== '' || this.reasoning !== ''
    this.text = this.reasoning = ''
    this.#open = false
    return had
  }

  #begin(at: Pick<Piece, 'turn' | 'step' | 'attempt'>): Growth | undefined {
    const voided = this.#reset()
    this.#at = at
    this.#open = true
    return this.#grow(voided)
  }

  #grow(voided: boolean): Growth | undefined {
    const growth = { text: '', reasoning: '', voided }
    this.#early = this.#early.filter((piece) => {
      // A reader that joined in mid-turn has not seen the turn's number.
      const order =
        (this.#at.turn && piece.turn - this.#at.turn) || piece.step - this.#at.step || piece.attempt - this.#at.attempt
      for (const kind of ['text', 'reasoning'] as const) {
        const known = this[kind].length - piece.offset[kind]
        if (order !== 0 || !this.#open || known < 0) continue
        const fresh = piece[kind].slice(known)
        this[kind] += fresh
        growth[kind] += fresh
      }
      return order > 0
    })
    return voided || growth.text || growth.reasoning ? growth : undefined
  }
}
