/** Text encodings, and edits that leave every other byte of a file unchanged. */
import { isAscii, isUtf8 } from 'node:buffer'
import { ToolError } from '@drover/plugin'

type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be'

/** The encoding that the byte order mark names, or UTF-8 if there is none. */
export function encodingOf([first, second]: Uint8Array): Encoding {
  return first === 0xff && second === 0xfe
    ? 'utf-16le'
    : first === 0xfe && second === 0xff
      ? 'utf-16be'
      : 'utf-8'
}

/** Converts bytes to a string and back without loss, even if they are not valid text. */
function codecOf(bytes: Buffer): {
  units: string
  unitsOf(text: string): string
  bytesOf(units: string): Buffer
} {
  const encoding = encodingOf(bytes)
  if (encoding === 'utf-8' || bytes.length % 2 === 1) {
    return {
      units: bytes.toString('latin1'),
      unitsOf: (text) => Buffer.from(text).toString('latin1'),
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

const withLineFeeds = (text: string): string => text.replace(/\r\n?/g, '\n')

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
  if (wanted === replacement)
    throw new ToolError('INVALID_ARGUMENTS', 'old_string and new_string are the same.')
  const isLegacy = encodingOf(bytes) === 'utf-8' && !isUtf8(bytes)
  if (isLegacy && !isAscii(Buffer.from(edit.old_string + edit.new_string)))
    throw new ToolError(
      'NOT_UTF8',
      'The file is not UTF-8, so old_string and new_string must be plain ASCII. Otherwise use bash.',
    )

  const plain = withLineFeeds(units)
  const starts: number[] = []
  for (let at = plain.indexOf(wanted); at >= 0; at = plain.indexOf(wanted, at + wanted.length))
    starts.push(at)
  const [first] = starts
  if (first === undefined)
    throw new ToolError(
      'NO_MATCH',
      'old_string is not in the file. It must match exactly, with its indentation and no line numbers.',
    )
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
