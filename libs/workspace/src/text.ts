/** Turns the bytes of a workspace's files into text, as people's editors saved them. */
import { isUtf8 } from 'node:buffer'

export type UnicodeEncoding = 'utf-8' | 'utf-16le' | 'utf-16be'

/** A byte order mark or, without one, four ASCII characters. */
const UTF_16LE = /^(\xff\xfe|([\t\n\r -~]\0){4})/
const UTF_16BE = /^(\xfe\xff|(\0[\t\n\r -~]){4})/

/** The start of a UTF-8 character whose other bytes have not arrived. */
const UNFINISHED = /(?:[\xc2-\xf4]|[\xe0-\xf4][\x80-\xbf]|[\xf0-\xf4][\x80-\xbf]{2})$/

/** How much of a file `isWindows1252` looks at, from its first byte outside ASCII. */
const SAMPLE_BYTES = 64 * 1024

/** The characters of Windows-1252, in the order of their bytes. */
export const WINDOWS_1252 = new TextDecoder('windows-1252').decode(
  Uint8Array.from({ length: 256 }, (_, byte) => byte),
)
const AS_UTF_8 = [...WINDOWS_1252].map((character) => Buffer.from(character))

/** The length of the well-formed UTF-8 character at `at`, or 0 if there is none. */
function lengthAt(bytes: Uint8Array, at: number): number {
  const lead = bytes[at] ?? 0
  if (lead < 0x80) return 1
  if (lead < 0xc2 || lead > 0xf4) return 0
  const length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4
  // The second byte's range rules out overlong forms, surrogates and values past U+10FFFF.
  let low = lead === 0xe0 ? 0xa0 : lead === 0xf0 ? 0x90 : 0x80
  let high = lead === 0xed ? 0x9f : lead === 0xf4 ? 0x8f : 0xbf
  for (let next = 1; next < length; next++, low = 0x80, high = 0xbf) {
    const byte = bytes[at + next] ?? 0
    if (byte < low || byte > high) return 0
  }
  return length
}

/** Makes the bytes valid UTF-8, by reading those that are not as Windows-1252. */
function repair(bytes: Uint8Array): { utf8: Buffer; strays: number } {
  const utf8 = Buffer.allocUnsafe(bytes.length * 3)
  let [size, strays] = [0, 0]
  for (let at = 0; at < bytes.length; ) {
    const end = at + lengthAt(bytes, at)
    if (end === at) {
      const character = AS_UTF_8[bytes[at++] as number] as Buffer
      for (let index = 0; index < character.length; index++)
        utf8[size++] = character[index] as number
      strays++
    }
    while (at < end) utf8[size++] = bytes[at++] as number
  }
  return { utf8: utf8.subarray(0, size), strays }
}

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
  const sample = bytes.subarray(from, from + SAMPLE_BYTES)
  return repair(sample).strays * 2 > sample.filter((byte) => byte >= 0x80).length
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
    return decode(repair(bytes).utf8)
  }

  /** The text that is left after the last chunk. */
  end(): string {
    this.sawWindows1252 ||= this.#held.length > 0
    return repair(this.#held).utf8.toString() + (this.#unicode?.decode() ?? '')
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
