import { ToolError } from '@drover/plugin'
import { FileDecoder, isBinary } from '@drover/workspace/text'

/** Below the size at which a result is spilled, since the model can already read the next page. */
export const MAX_PAGE_BYTES = 48_000
/** In characters. Even at three bytes each, such a line fits on a page. */
const MAX_LINE_LENGTH = 15_000
/** How much is shown of a longer line that is not the first of its page. */
const PREVIEW_LENGTH = 2000

const NOT_UTF8 =
  '\n(The file is not valid UTF-8, so it was read as Windows-1252. If that looks wrong, convert it with iconv.)'

/** Which part of a file to show. Lines and columns count from 1. */
export interface Window {
  first: number
  limit: number
  /** Where to start in the first line. */
  column: number
}

/**
 * Collects one page of numbered lines from a text file that arrives in chunks, and keeps nothing
 * else.
 */
export class Page {
  /** True once no more lines fit on the page. */
  full = false
  readonly #window: Window
  readonly #decoder = new FileDecoder()
  readonly #shown: string[] = []
  #bytes = 0
  #count = 0
  /** The part of the current line that may be shown, and the length of all of it so far. */
  #line = ''
  #length = 0
  #separator: string | undefined

  constructor(window: Window) {
    this.#window = window
  }

  add(chunk: Uint8Array): void {
    const text = this.#decoder.decode(chunk)
    if (!this.#separator && isBinary(text))
      throw new ToolError(
        'BINARY_FILE',
        'This is a binary file, and no image or PDF. Inspect it with bash.',
      )
    this.#separator ??= !text.includes('\n') && text.slice(0, -1).includes('\r') ? '\r' : '\n'
    for (let at = 0; at < text.length; ) {
      const end = text.indexOf(this.#separator, at)
      this.#extendLine(text.slice(at, end < 0 ? undefined : end))
      if (end < 0) break
      this.#endLine()
      at = end + 1
    }
  }

  /** The page as the model sees it. Set `whole` if every chunk of the file was added. */
  render(whole: boolean): string {
    if (whole) this.#extendLine(this.#decoder.end())
    if (whole && this.#length > 0) this.#endLine()
    if (this.#count === 0) return '(The file is empty.)'
    if (this.#shown.length === 0)
      throw new ToolError(
        'INVALID_ARGUMENTS',
        `offset is past the end of the file, which has ${this.#count} lines.`,
      )
    const { first } = this.#window
    const last = first + this.#shown.length - 1
    const more = `\n(Lines ${first}-${last}${whole ? ` of ${this.#count}` : ''}. Use offset=${last + 1} to read on.)`
    return (
      this.#shown.join('\n') +
      (last < this.#count || !whole ? more : '') +
      (this.#decoder.sawWindows1252 ? NOT_UTF8 : '')
    )
  }

  /** How many characters at the start of the current line are not wanted. */
  get #skipped(): number {
    return this.#count + 1 === this.#window.first ? this.#window.column - 1 : 0
  }

  #extendLine(text: string): void {
    const from = Math.max(0, this.#skipped - this.#length)
    this.#line += text.slice(from, from + MAX_LINE_LENGTH + 2 - this.#line.length)
    this.#length += text.length
  }

  #endLine(): void {
    const [line, length, skipped] = [this.#line, this.#length, this.#skipped]
    this.#line = ''
    this.#length = 0
    if (++this.#count < this.#window.first || this.full) return
    if (skipped > length)
      throw new ToolError(
        'INVALID_ARGUMENTS',
        `column is past the end of line ${this.#count}, which has ${length} characters.`,
      )
    let text = line.replace(/\r$/, '')
    if (text.length > MAX_LINE_LENGTH) {
      const room = this.#shown.length === 0 ? MAX_LINE_LENGTH : PREVIEW_LENGTH
      text = text.slice(0, room).replace(/[\ud800-\udbff]$/, '')
      text += `… (line cut: it has ${length} characters. Use offset=${this.#count} and column=${skipped + text.length + 1} to read on.)`
    }
    const numbered = `${this.#count}\t${text.toWellFormed()}`
    this.#bytes += Buffer.byteLength(numbered) + 1
    if (this.#bytes <= MAX_PAGE_BYTES) this.#shown.push(numbered)
    this.full = this.#bytes > MAX_PAGE_BYTES || this.#shown.length >= this.#window.limit
  }
}
