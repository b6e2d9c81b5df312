import { StringDecoder } from 'node:string_decoder'
import { Output } from '@drover/workspace/output'

/** A longer line is not held back. */
const MAX_LINE_CHARS = 64 * 1024

/** What a job has printed since it was last read. Past `maxBytes`, the middle is left out. */
export class Unread {
  readonly #maxBytes: number
  readonly #decoder = new StringDecoder()
  #lines: Output
  #unfinished = ''

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes
    this.#lines = new Output(maxBytes)
  }

  add(chunk: Uint8Array): void {
    const text = this.#decoder.write(chunk)
    const isTooLong = this.#unfinished.length + text.length > MAX_LINE_CHARS
    const end = text.lastIndexOf('\n') + 1 || (isTooLong ? text.length : 0)
    if (end > 0) this.#finishLine(text.slice(0, end))
    this.#unfinished += text.slice(end)
  }

  /** `wholeLines` keeps an unfinished line, since a policy would not recognise half of a secret. */
  take({ wholeLines }: { wholeLines: boolean }): string {
    if (!wholeLines) this.#finishLine('')
    const text = `${this.#lines}`
    this.#lines = new Output(this.#maxBytes)
    return text
  }

  #finishLine(rest: string): void {
    this.#lines.add(Buffer.from(this.#unfinished + rest))
    this.#unfinished = ''
  }
}
