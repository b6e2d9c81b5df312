/** What needs no decoding inside a JSON string. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON forbids them
const PLAIN = /^[^"\\\0-\x1f]*$/

/**
 * The events of a stream mostly differ in nothing but their text. Once one has been parsed, the text of the next
 * can be cut out of it, for a fraction of what parsing costs.
 */
export class Mould {
  readonly #before: string
  readonly #after: string

  /** Undefined unless the payload has `field` exactly once, written with exactly this text. */
  static of(payload: string, field: string, text: string): Mould | undefined {
    const key = `"${field}":`
    const start = payload.indexOf(key) + key.length
    const end = start + text.length + 1
    const fits =
      start >= key.length &&
      !payload.includes(key, start) &&
      PLAIN.test(text) &&
      payload.slice(start, end + 1) === `"${text}"`
    return fits ? new Mould(payload.slice(0, start + 1), payload.slice(end)) : undefined
  }

  private constructor(before: string, after: string) {
    this.#before = before
    this.#after = after
  }

  /** Undefined if the payload differs in anything but plain text. */
  cut(payload: string): string | undefined {
    const [start, end] = [this.#before.length, payload.length - this.#after.length]
    if (
      end < start ||
      payload.slice(0, start) !== this.#before ||
      payload.slice(end) !== this.#after
    )
      return undefined
    const text = payload.slice(start, end)
    return PLAIN.test(text) ? text : undefined
  }
}
