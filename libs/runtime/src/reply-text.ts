import type { SessionEvent } from '@drover/contracts/events'
import type { AssistantDelta } from '@drover/contracts/live'
import { REDIS_PREFIX } from '@drover/plugin'

/** The events that end a model call. No more of its deltas are delivered after one. */
export const ENDS_ATTEMPT = ['assistant/message', 'assistant/attempt', 'step/end']

/** The key of the Redis list that holds the deltas of a session's reply in progress, as JSON. */
export const textKey = (uid: string): string => `${REDIS_PREFIX}text:${uid}`

/** How often a gateway updates that list. */
export const TEXT_SAVE_MS = 200

/** Joins two consecutive deltas into one. */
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

/** The part of a delta from `offset` on. */
function restOf(delta: AssistantDelta, offset: AssistantDelta['data']['offset']): AssistantDelta {
  const { data } = delta
  if (data.offset.text === offset.text && data.offset.reasoning === offset.reasoning) return delta
  const text = data.text.slice(offset.text - data.offset.text)
  const reasoning = data.reasoning.slice(offset.reasoning - data.offset.reasoning)
  return { ...delta, data: { ...data, text, reasoning, offset } }
}

/**
 * Orders one reader's deltas, which may arrive out of order or overlap. They are delivered after
 * the event that began their attempt and before the event that ends it, with no gaps or repeats.
 */
export class ReplyText {
  /** The log position of the newest model call that a delta has come from. */
  #at = 0
  #delivered = { text: 0, reasoning: 0 }
  #pieces: AssistantDelta[] = []
  /** The reader has seen the events after `since`, up to `seen`. */
  #since: number
  #seen: number
  #endedAt = 0

  constructor(after: number) {
    this.#since = this.#seen = after
  }

  /**
   * The range of events that a resumed reader has skipped, and that may have ended the attempt.
   * Read them and call `catchUp`.
   */
  get unseen(): { after: number; until: number } | undefined {
    return this.#pieces.length > 0 && this.#at < this.#since
      ? { after: this.#at, until: this.#since }
      : undefined
  }

  /** Whether a delta is held back because earlier text is missing. */
  get hasGap(): boolean {
    return this.#pieces.length > 0 && this.#at <= this.#seen
  }

  /** The number of buffered characters. */
  get size(): number {
    return this.#pieces.reduce((sum, { data }) => sum + data.text.length + data.reasoning.length, 0)
  }

  catchUp(after: number, endings: readonly SessionEvent[]): void {
    this.#since = after
    this.#endedAt = Math.max(this.#endedAt, endings.at(-1)?.seq ?? 0)
  }

  observe({ seq, type }: SessionEvent): void {
    this.#seen = seq
    if (ENDS_ATTEMPT.includes(type)) this.#endedAt = seq
  }

  add(delta: AssistantDelta): void {
    const { at } = delta.data
    if (at < this.#at) return
    if (at > this.#at)
      [this.#at, this.#delivered, this.#pieces] = [at, { text: 0, reasoning: 0 }, []]
    const last = this.#pieces.at(-1)
    const follows =
      last && startOf(last) + last.data.text.length + last.data.reasoning.length === startOf(delta)
    if (follows) this.#pieces[this.#pieces.length - 1] = joinDeltas(last, delta)
    else this.#pieces.push(delta)
  }

  /** Removes and returns the text that can be delivered now. */
  take(): AssistantDelta | undefined {
    if (this.#pieces.length === 0) return undefined
    if (this.#endedAt > this.#at) this.#pieces = []
    if (this.#at > this.#seen || this.#at < this.#since) return undefined
    const pieces = this.#pieces
    if (pieces.length > 1) pieces.sort((a, b) => startOf(a) - startOf(b))
    let taken: AssistantDelta | undefined
    while (pieces[0] && startOf(pieces[0]) <= this.#delivered.text + this.#delivered.reasoning) {
      const offset = this.#delivered
      const rest = restOf(pieces[0], offset)
      pieces.shift()
      const { text, reasoning } = rest.data
      if (!text && !reasoning) continue
      this.#delivered = {
        text: offset.text + text.length,
        reasoning: offset.reasoning + reasoning.length,
      }
      taken = taken ? joinDeltas(taken, rest) : rest
    }
    return taken
  }
}
