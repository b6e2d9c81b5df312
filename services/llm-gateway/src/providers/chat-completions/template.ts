/** How many templates in a row may match nothing. */
const MAX_MISSES = 4

/** A character that is not itself in a JSON string. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON allows none of them in a string
const SPECIAL = /["\\\0-\x1f]/

/**
 * The JSON around the text of an event. Most servers repeat it for every token, and comparing it
 * costs a fraction of parsing it.
 */
export class Template {
  type: 'text' | 'reasoning' = 'text'
  #before: string | undefined
  #after = ''
  #misses = 0

  /** False once this server's events have proved to differ in more than their text. */
  get isLearning(): boolean {
    return this.#misses <= MAX_MISSES
  }

  /** The text of an event that differs from the last learned one in nothing else. */
  match(payload: string): string | undefined {
    if (this.#before === undefined) return undefined
    const [start, end] = [this.#before.length, payload.length - this.#after.length]
    if (end <= start || payload.slice(end) !== this.#after) return undefined
    if (payload.slice(0, start) !== this.#before) return undefined
    const text = payload.slice(start, end)
    if (SPECIAL.test(text)) return undefined
    this.#misses = 0
    return text
  }

  /** Learns from an event that did nothing but add `text`, which was the value of `field`. */
  learn(payload: string, type: Template['type'], field: string, text: string): void {
    // An escaped character is no sign that the JSON around it has changed.
    if (SPECIAL.test(text)) return
    this.#before = undefined
    const key = `"${field}"`
    const at = payload.indexOf(key) + key.length
    if (++this.#misses > MAX_MISSES || payload.includes(key, at)) return
    const start = payload.indexOf('"', at) + 1
    if (at < key.length || !payload.startsWith(`${text}"`, start)) return
    this.type = type
    this.#before = payload.slice(0, start)
    this.#after = payload.slice(start + text.length)
  }
}
