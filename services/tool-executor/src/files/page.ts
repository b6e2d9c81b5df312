import { ToolError } from '@drover/plugin'
import { FileDecoder, isBinary } from '@drover/workspace/text'

export const MAX_LINE_LENGTH = 2000
/** Below the size at which a result is spilled, since the model can already read the next page. */
const MAX_PAGE_BYTES = 48_000

/**
 * Collects one page of numbered lines from a text file that arrives in chunks, and keeps nothing
 * else.
 */
export class Page {
  /** True once no more lines fit on the page. */
  full = false
  readonly #first: number
  readonly #limit: number
  readonly #shown: string[] = []
  #bytes = 0
  #count = 0
  #line = ''
  readonly #decoder = new FileDecoder()
  #isFirst = true
  #separator = '\n'

  constructor(first: number, limit: number) {
    this.#first = first
    this.#limit = limit
  }

  add(chunk: Uint8Array): void {
    const isFirst = this.#isFirst
    this.#isFirst = false
    const text = this.#decoder.decode(chunk)
    if (isFirst && isBinary(text))
      throw new ToolError(
        'BINARY_FILE',
        'This is a binary file, and no image that can be shown. Inspect it with bash.',
      )
    if (isFirst && !text.includes('\n') && text.slice(0, -1).includes('\r')) this.#separator = '\r'
    for (let at = 0; at < text.length; ) {
      const end = text.indexOf(this.#separator, at)
      const room = MAX_LINE_LENGTH + 2 - this.#line.length
      this.#line += text.slice(at, Math.min(end < 0 ? text.length : end, at + room))
      if (end < 0) break
      this.#endLine()
      at = end + 1
    }
  }

  /** The page as the model sees it. Set `whole` if every chunk of the file was added. */
  render(whole: boolean): string {
    if (whole) this.#line += this.#decoder.end()
    if (whole && this.#line) this.#endLine()
    if (this.#count === 0) return '(The file is empty.)'
    if (this.#shown.length === 0)
      throw new ToolError(
        'INVALID_ARGUMENTS',
        `offset is past the end of the file, which has ${this.#count} lines.`,
      )
    const last = this.#first + this.#shown.length - 1
    const more = `\n(Lines ${this.#first}-${last}${whole ? ` of ${this.#count}` : ''}. Use offset=${last + 1} to read on.)`
    return this.#shown.join('\n') + (last < this.#count || !whole ? more : '')
  }

  #endLine(): void {
    const line = this.#line
    this.#line = ''
    if (++this.#count < this.#first || this.full) return
    const text = line.endsWith('\r') ? line.slice(0, -1) : line
    const cut =
      text.length > MAX_LINE_LENGTH
        ? `${text.slice(0, MAX_LINE_LENGTH).toWellFormed()}… (line cut)`
        : text
    const numbered = `${this.#count}\t${cut}`
    this.#bytes += Buffer.byteLength(numbered) + 1
    if (this.#bytes <= MAX_PAGE_BYTES) this.#shown.push(numbered)
    this.full = this.#bytes > MAX_PAGE_BYTES || this.#shown.length >= this.#limit
  }
}
