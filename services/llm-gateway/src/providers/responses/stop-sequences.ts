/** Ends a text at the first of some sequences. The Responses API has no parameter for that. */
export class StopSequences {
  /** Whether a sequence has appeared. */
  reached = false
  readonly #sequences: readonly string[]
  #held = ''

  constructor(sequences: readonly string[]) {
    this.#sequences = sequences.filter(Boolean)
  }

  /** Returns the text that is now known to come before any sequence, and holds back the rest. */
  pass(piece: string): string {
    if (this.reached) return ''
    const text = this.#held + piece
    const found = this.#sequences.map((stop) => text.indexOf(stop)).filter((at) => at >= 0)
    this.reached = found.length > 0
    const end = this.reached ? Math.min(...found) : this.#possibleStart(text)
    this.#held = this.reached ? '' : text.slice(end)
    return text.slice(0, end)
  }

  /** Returns what is held back, once the text is complete. */
  flush(): string {
    const held = this.#held
    this.#held = ''
    return held
  }

  #possibleStart(text: string): number {
    let at = 0
    while (at < text.length && !this.#sequences.some((stop) => stop.startsWith(text.slice(at))))
      at++
    return at
  }
}
