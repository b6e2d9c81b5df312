import { StringDecoder } from 'node:string_decoder'
import { Output, wholeLengthOf } from '@drover/workspace/output'

/** A longer line or block is not held back. */
const MAX_HELD_CHARS = 64 * 1024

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
    this.#unfinished += text
    const end = text.includes('\n') ? wholeLengthOf(this.#unfinished) : 0
    const isTooLong = this.#unfinished.length - end > MAX_HELD_CHARS
    if (end > 0 || isTooLong) this.#finish(isTooLong ? Infinity : end)
  }

  /** `wholeLines` keeps what is unfinished, since a policy would not recognise half of a secret. */
  take({ wholeLines }: { wholeLines: boolean }): string {
    if (!wholeLines) this.#finish(Infinity)
    const text = `${this.#lines}`
    this.#lines = new Output(this.#maxBytes)
    return text
  }

  #finish(end: number): void {
    this.#lines.add(Buffer.from(this.#unfinished.slice(0, end)))
    this.#unfinished = this.#unfinished.slice(end)
  }
}
