import type { SessionEvent } from '@drover/contracts/events'
import type { AssistantDelta } from '@drover/contracts/live'

/** After any of these, the model call that was in progress adds nothing more. */
export const ENDS_ATTEMPT = ['assistant/message', 'assistant/attempt', 'step/end']

/** A Redis list of the deltas of a session's reply in progress, as JSON. */
export const textKey = (uid: string): string => `drover:text:${uid}`

/** How often a gateway brings that list up to date. */
export const TEXT_SAVE_MS = 200

/** One delta with the text of both, which must be neighbours. */
export function joinDeltas(
  first: AssistantDelta,
  { data: { text, reasoning } }: AssistantDelta,
): AssistantDelta {
  return {
    ...first,
    data: {
      ...first.data,
      text: first.data.text + text,
      reasoning: first.data.reasoning + reasoning,
    },
  }
}

const startOf = ({ data: { offset } }: AssistantDelta): number => offset.text + offset.reasoning

/**
 * Puts one reader's deltas in their place. Whatever order they arrive in, and however they overlap, they leave
 * after the event that began their attempt and before the one that ends it, each starting where the last ended.
 */
export class ReplyText {
  /** The log position of the newest model call that a delta has come from. */
  #at = 0
  #given = { text: 0, reasoning: 0 }
  #pieces: AssistantDelta[] = []
  /** The reader has seen the events after `since`, up to `seen`. */
  #since: number
  #seen: number
  #endedAt = 0

  constructor(after: number) {
    this.#since = this.#seen = after
  }

  /** Events that a reader who resumed has not seen, and that may have ended the attempt. Pass them to `recall`. */
  get unseen(): { after: number; until: number } | undefined {
    return this.#pieces.length > 0 && this.#at < this.#since
      ? { after: this.#at, until: this.#since }
      : undefined
  }

  /** Whether a delta waits for earlier text. */
  get hasGap(): boolean {
    return this.#pieces.length > 0 && this.#at <= this.#seen
  }

  /** The characters that wait to be given. */
  get size(): number {
    return this.#pieces.reduce((sum, { data }) => sum + data.text.length + data.reasoning.length, 0)
  }

  recall(after: number, endings: readonly SessionEvent[]): void {
    this.#since = after
    this.#endedAt = Math.max(this.#endedAt, endings.at(-1)?.seq ?? 0)
  }

  pass({ seq, type }: SessionEvent): void {
    this.#seen = seq
    if (ENDS_ATTEMPT.includes(type)) this.#endedAt = seq
  }

  add(delta: AssistantDelta): void {
    const { at } = delta.data
    if (at < this.#at) return
    if (at > this.#at) [this.#at, this.#given, this.#pieces] = [at, { text: 0, reasoning: 0 }, []]
    const last = this.#pieces.at(-1)
    const follows =
      last && startOf(last) + last.data.text.length + last.data.reasoning.length === startOf(delta)
    if (follows) this.#pieces[this.#pieces.length - 1] = joinDeltas(last, delta)
    else this.#pieces.push(delta)
  }

  /** The text that may be given now. */
  take(): AssistantDelta | undefined {
    if (this.#pieces.length === 0) return undefined
    if (this.#endedAt > this.#at) this.#pieces = []
    if (this.#at > this.#seen || this.#at < this.#since) return undefined
    let taken: AssistantDelta | undefined
    this.#pieces = this.#pieces
      .sort((a, b) => startOf(a) - startOf(b))
      .filter((piece) => {
        const offset = this.#given
        if (startOf(piece) > offset.text + offset.reasoning) return true
        const text = piece.data.text.slice(offset.text - piece.data.offset.text)
        const reasoning = piece.data.reasoning.slice(offset.reasoning - piece.data.offset.reasoning)
        if (!text && !reasoning) return false
        this.#given = {
          text: offset.text + text.length,
          reasoning: offset.reasoning + reasoning.length,
        }
        const rest = { ...piece, data: { ...piece.data, text, reasoning, offset } }
        taken = taken ? joinDeltas(taken, rest) : rest
        return false
      })
    return taken
  }
}
