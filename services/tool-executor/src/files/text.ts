/** Changes to a text file that keep its encoding, byte order mark and line endings. */

import { ToolError } from '@drover/plugin'
import {
  decodeText,
  encodingOf,
  isBinary,
  isWindows1252,
  WINDOWS_1252,
  withLineFeeds,
} from '@drover/workspace/text'
import { fold, spellOut } from './lookalikes.ts'

/** How many lines of a file with mixed line endings are remembered. */
const MAX_MIXED_LINES = 200_000
/** A larger file is not searched for lookalikes of a text that it lacks. */
const MAX_HINT_BYTES = 2 ** 20

/** Converts bytes to a string of code units and back without loss, even if they are not text. */
interface Codec {
  units: string
  /** Undefined if the file's encoding lacks one of the characters. */
  unitsOf(text: string): string | undefined
  bytesOf(units: string): Buffer
}

function inWindows1252(text: string): string | undefined {
  if (new RegExp(`[^\\0-\\x7f${WINDOWS_1252.slice(0x80)}]`).test(text)) return undefined
  return text.replace(/[\u0100-\uffff]/g, (one) => String.fromCharCode(WINDOWS_1252.indexOf(one)))
}

function codecOf(bytes: Buffer): Codec {
  const encoding = encodingOf(bytes)
  if (encoding === 'utf-8' || bytes.length % 2 === 1) {
    return {
      units: bytes.toString('latin1'),
      unitsOf: isWindows1252(bytes)
        ? inWindows1252
        : (text) => Buffer.from(text).toString('latin1'),
      bytesOf: (units) => Buffer.from(units, 'latin1'),
    }
  }
  const ordered = (buffer: Buffer): Buffer =>
    encoding === 'utf-16be' ? Buffer.from(buffer).swap16() : buffer
  return {
    units: ordered(bytes).toString('utf16le'),
    unitsOf: (text) => text,
    bytesOf: (units) => ordered(Buffer.from(units, 'utf16le')),
  }
}

/**
 * Gives `next` the line endings of `previous`. If those are mixed, a line that was there before
 * keeps its own, and a new line gets that of the line whose place it takes.
 */
function withEndingsOf(previous: string, next: string): string {
  if (!previous.includes('\r') || next.includes('\r\n')) return next
  if (!previous.includes('\n')) return next.replaceAll('\n', '\r')
  if (!/(?<!\r)\n/.test(previous)) return next.replaceAll('\n', '\r\n')
  // Lines are at the even positions, each followed by its ending.
  const parts = previous.split(/(\r?\n)/, 2 * MAX_MIXED_LINES)
  const places = new Map<string | undefined, number[]>()
  for (let at = (parts.length & ~1) - 1; at > 0; at -= 2) {
    const known = places.get(parts[at - 1]) ?? []
    known.push(at)
    places.set(parts[at - 1], known)
  }
  let [at, ending] = [-1, '\n']
  return next.replace(/(?<![^\n])([^\n]*)\n/g, (_, line: string) => {
    at = places.get(line)?.pop() ?? at + 2
    ending = parts[at] ?? ending
    return line + ending
  })
}

/**
 * The bytes that replace a file with `content`. `read` does not show how a file is saved, so the
 * model cannot repeat it. `isConverted` is set if the file had to become UTF-8.
 */
export function applyWrite(
  before: Buffer,
  content: string,
): { bytes: Buffer; isConverted: boolean } {
  if (isBinary(decodeText(before.subarray(0, 8192))))
    return { bytes: Buffer.from(content), isConverted: false }
  const { units, unitsOf, bytesOf } = codecOf(before)
  const mark = unitsOf('\uFEFF')
  const hasMark = mark !== undefined && units.startsWith(mark)
  const text = hasMark ? content.replace(/^\uFEFF?/, '\uFEFF') : content
  const encoded = unitsOf(text)
  return encoded === undefined
    ? { bytes: Buffer.from(withEndingsOf(units, text)), isConverted: true }
    : { bytes: bytesOf(withEndingsOf(units, encoded)), isConverted: false }
}

/**
 * Maps positions in the LF-normalised text to positions in the original. Call it with ascending
 * positions.
 */
function positionsIn(original: string): (position: number) => number {
  let [skipped, next] = [0, original.indexOf('\r\n')]
  return (position) => {
    for (; next >= 0 && next - skipped < position; skipped++)
      next = original.indexOf('\r\n', next + 2)
    return position + skipped
  }
}

function sharedLength(limit: number, isSame: (index: number) => boolean): number {
  let length = 0
  while (length < limit && isSame(length)) length++
  return length
}

/** Why `old_string` was not found. If only invisible differences are to blame, it shows them. */
function noMatch(bytes: Buffer, wanted: string): ToolError {
  const text = bytes.length <= MAX_HINT_BYTES ? withLineFeeds(decodeText(bytes)) : ''
  const folded = fold(text)
  const at = folded.indexOf(fold(withLineFeeds(wanted)))
  if (at < 0)
    return new ToolError(
      'NO_MATCH',
      'old_string is not in the file. It must match exactly, with its indentation and no line numbers.',
    )
  const line = folded.slice(0, at).split('\n').length
  const lines = text.split('\n', line - 1 + wanted.split('\n').length).slice(line - 1)
  return new ToolError(
    'NO_MATCH',
    `old_string is not in the file, but line ${line} has it with other spaces, quotation marks or bytes: ${spellOut(lines.join('\n').slice(0, 2000))}`,
  )
}

export interface Edit {
  old_string: string
  new_string: string
  replace_all?: boolean | null
}

/**
 * Replaces text in a file. Line endings are ignored when matching, and new lines get the endings of
 * their neighbours.
 */
export function applyEdit(
  bytes: Buffer,
  edit: Edit,
  maxBytes: number,
): { bytes: Buffer; count: number } {
  const { units, unitsOf, bytesOf } = codecOf(bytes)
  const [wanted, replacement] = [
    unitsOf(withLineFeeds(edit.old_string)),
    unitsOf(withLineFeeds(edit.new_string)),
  ]
  if (wanted === undefined || replacement === undefined)
    throw new ToolError(
      'NOT_UTF8',
      'The file is not UTF-8, and old_string or new_string has a character that Windows-1252 lacks. Use bash, or convert the file with iconv first.',
    )
  if (wanted === replacement)
    throw new ToolError('INVALID_ARGUMENTS', 'old_string and new_string are the same.')

  const plain = withLineFeeds(units)
  const starts: number[] = []
  for (let at = plain.indexOf(wanted); at >= 0; at = plain.indexOf(wanted, at + wanted.length))
    starts.push(at)
  const [first] = starts
  if (first === undefined) throw noMatch(bytes, edit.old_string)
  if (!edit.replace_all && plain.includes(wanted, first + 1)) {
    const advice = 'Include more of the text around it, or set replace_all.'
    throw new ToolError(
      'AMBIGUOUS_MATCH',
      `old_string is in the file ${Math.max(starts.length, 2)} times. ${advice}`,
    )
  }
  if (bytes.length + starts.length * (replacement.length - wanted.length) > maxBytes)
    throw new ToolError('TOO_LARGE', `The file would be larger than ${maxBytes} bytes.`)

  // The prefix and suffix that the two strings share keep their original bytes.
  const shorter = Math.min(wanted.length, replacement.length)
  const head = sharedLength(shorter, (index) => wanted[index] === replacement[index])
  const tail = sharedLength(
    shorter - head,
    (index) => wanted.at(-1 - index) === replacement.at(-1 - index),
  )
  const middle = replacement.slice(head, replacement.length - tail)
  const [positionOf, pieces] = [positionsIn(units), [] as string[]]
  const lineEnd = /\r\n?|\n/g
  let [done, ending, endingAt] = [0, /\r\n?|\n/.exec(units)?.[0] ?? '\n', -1]
  for (const start of starts) {
    const [from, to] = [positionOf(start + head), positionOf(start + wanted.length - tail)]
    if (endingAt < to) {
      lineEnd.lastIndex = to
      const next = lineEnd.exec(units)
      ;[ending, endingAt] = next ? [next[0], next.index] : [ending, units.length]
    }
    const replaced = units.slice(from, to).match(/\r\n?|\n/g) ?? []
    let line = 0
    pieces.push(
      units.slice(done, from),
      middle.replace(/\n/g, () => replaced[line++] ?? ending),
    )
    done = to
  }
  return { bytes: bytesOf(pieces.join('') + units.slice(done)), count: starts.length }
}
