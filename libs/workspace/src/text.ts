/** Turns the bytes of a workspace's files into text, as people's editors saved them. */
import { isUtf8 } from 'node:buffer'

export type UnicodeEncoding = 'utf-8' | 'utf-16le' | 'utf-16be'

/** A byte order mark or, without one, four ASCII characters. */
const UTF_16LE = /^(\xff\xfe|([\t\n\r -~]\0){4})/
const UTF_16BE = /^(\xfe\xff|(\0[\t\n\r -~]){4})/

/** A run of well-formed UTF-8 outside ASCII, in a string that has one character for each byte. */
const UTF_8_RUN =
  /((?:[\xc2-\xdf][\x80-\xbf]|(?:\xe0[\xa0-\xbf]|[\xe1-\xec\xee\xef][\x80-\xbf]|\xed[\x80-\x9f])[\x80-\xbf]|(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf]{2})+)/
/** The start of a UTF-8 character whose other bytes have not arrived. */
const UNFINISHED = /(?:[\xc2-\xf4]|[\xe0-\xf4][\x80-\xbf]|[\xf0-\xf4][\x80-\xbf]{2})$/

/** How much of a file `isWindows1252` looks at, from its first byte outside ASCII. */
const SAMPLE_BYTES = 64 * 1024

const windows1252 = new TextDecoder('windows-1252')

/** The encoding that the first bytes of a file show. */
export function encodingOf(start: Uint8Array): UnicodeEncoding {
  const head = String.fromCharCode(...start.subarray(0, 8))
  return UTF_16LE.test(head) ? 'utf-16le' : UTF_16BE.test(head) ? 'utf-16be' : 'utf-8'
}

/** Whether most of a file's bytes outside ASCII are not UTF-8. */
export function isWindows1252(bytes: Buffer): boolean {
  if (encodingOf(bytes) !== 'utf-8' || isUtf8(bytes)) return false
  const units = bytes.toString('latin1')
  if (units.startsWith('\xef\xbb\xbf')) return false
  const from = units.search(/[\x80-\xff]/)
  const sample = units.slice(from, from + SAMPLE_BYTES)
  const countHigh = (text: string): number => text.replace(/[^\x80-\xff]+/g, '').length
  return countHigh(sample.replace(new RegExp(UTF_8_RUN, 'g'), '')) * 2 > countHigh(sample)
}

/** A single stray NUL does not make a file binary. */
export function isBinary(text: string): boolean {
  const start = text.slice(0, 8192)
  return (
    start.includes('\0') &&
    (start.match(/[^\P{Cc}\t\n\r]|\uFFFD/gu)?.length ?? 0) > start.length / 20
  )
}

/**
 * Decodes a file that arrives in chunks, and drops its byte order mark. A byte that is not part of
 * a UTF-8 character is read as Windows-1252, so one pasted quotation mark spoils nothing else.
 */
export class FileDecoder {
  /** True once a byte has been read as Windows-1252. */
  sawWindows1252 = false
  #unicode: InstanceType<typeof TextDecoder> | undefined
  #held = Buffer.alloc(0)

  /** The text that this chunk completes. The first chunk decides the encoding. */
  decode(chunk: Uint8Array): string {
    this.#unicode ??= new TextDecoder(encodingOf(chunk))
    const decode = (bytes: Uint8Array): string =>
      this.#unicode?.decode(bytes, { stream: true }) ?? ''
    if (this.#unicode.encoding !== 'utf-8') return decode(chunk)
    const all = Buffer.concat([this.#held, chunk])
    const end = all.length - (UNFINISHED.exec(all.subarray(-3).toString('latin1'))?.[0].length ?? 0)
    const bytes = all.subarray(0, end)
    this.#held = all.subarray(end)
    if (isUtf8(bytes)) return decode(bytes)
    this.sawWindows1252 = true
    // Splitting on a group puts the UTF-8 runs at the odd positions.
    return bytes
      .toString('latin1')
      .split(UTF_8_RUN)
      .map((piece) => Buffer.from(piece, 'latin1'))
      .map((piece, index) => (index % 2 === 1 ? decode(piece) : windows1252.decode(piece)))
      .join('')
  }

  /** The text that is left after the last chunk. */
  end(): string {
    this.sawWindows1252 ||= this.#held.length > 0
    return windows1252.decode(this.#held) + (this.#unicode?.decode() ?? '')
  }
}

/** Decodes a whole file. */
export function decodeText(bytes: Uint8Array): string {
  const decoder = new FileDecoder()
  return decoder.decode(bytes) + decoder.end()
}

/** Replaces CRLF and CR with LF. */
export function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, '\n')
}
