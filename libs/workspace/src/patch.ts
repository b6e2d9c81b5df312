/** Formats changes to files in git's patch format. */
import { isUtf8 } from 'node:buffer'
import { DroverError } from '@drover/contracts/errors'
import type { FileChange, FileVersion } from '@drover/plugin'
import { binaryPatchOf } from './patch-binary.ts'

const LINK = '120000'
/** A larger file is treated as binary. */
const MAX_TEXT_BYTES = 4 * 2 ** 20
/**
 * The time to find the shortest diff grows with the square of its length. Past this many lines, the
 * patch replaces the whole file.
 */
const MAX_EDIT_LINES = 1000
const ESCAPES: Record<string, string> = { '"': '"', '\\': '\\', '\t': 't', '\n': 'n', '\r': 'r' }

/** Formats one file's change for a person to read. A binary file is named without its content. */
export function patchOf(change: FileChange): Promise<string> {
  return format(change, async (_, names) => `Binary files ${names.join(' and ')} differ\n`)
}

/**
 * Formats changes as one patch, from which `git apply` makes the same bytes. Throws TOO_LARGE as
 * soon as the patch passes `maxBytes`.
 */
export async function fullPatchOf(
  changes: AsyncIterable<FileChange> | Iterable<FileChange>,
  maxBytes: number,
): Promise<string> {
  let patch = ''
  let room = maxBytes
  for await (const change of changes) {
    const check = (bytes: number): void => {
      if (bytes > room)
        throw new DroverError(
          'TOO_LARGE',
          `the patch passes its limit of ${maxBytes} bytes at ${change.path}`,
        )
    }
    const part = await format(change, (file) => binaryPatchOf(file, check))
    const bytes = Buffer.byteLength(part)
    check(bytes)
    room -= bytes
    patch += part
  }
  return patch
}

async function format(
  change: FileChange,
  formatBinary: (change: FileChange, names: string[]) => Promise<string>,
): Promise<string> {
  const { before, after } = change
  // Git cannot turn a file into a link, or back, in one step.
  if (before && after && (before.mode === LINK) !== (after.mode === LINK))
    return (
      (await format({ ...change, after: undefined }, formatBinary)) +
      (await format({ ...change, before: undefined }, formatBinary))
    )
  const path = Buffer.from(change.pathBytes ?? Buffer.from(change.path)).toString('latin1')
  const [a, b] = [quoted(`a/${path}`), quoted(`b/${path}`)]
  const header = `diff --git ${a} ${b}\n${modesOf(change)}`
  const names = [before ? a : '/dev/null', after ? b : '/dev/null']

  const [old, now] = await Promise.all([textOf(before), textOf(after)])
  if (old === undefined || now === undefined) return header + (await formatBinary(change, names))
  if (old === now) return header
  // A tab shows where a name with spaces ends.
  const [from, to] = names.map((name) => (name.includes(' ') ? `${name}\t` : name))
  return `${header}--- ${from}\n+++ ${to}\n${await hunksOf(old, now)}`
}

/** Quotes a path as git does. The path has one character for each of its bytes. */
function quoted(path: string): string {
  const escaped = path.replace(
    /[^ -~]|["\\]/g,
    (byte) => `\\${ESCAPES[byte] ?? byte.charCodeAt(0).toString(8).padStart(3, '0')}`,
  )
  // Git cannot read its own header for a folder whose name ends with a space, unless it is quoted.
  return escaped === path && !path.includes(' /') ? path : `"${escaped}"`
}

function modesOf({ before, after }: FileChange): string {
  if (!before) return `new file mode ${after?.mode}\n`
  if (!after) return `deleted file mode ${before.mode}\n`
  return before.mode === after.mode ? '' : `old mode ${before.mode}\nnew mode ${after.mode}\n`
}

/** Undefined if the bytes would not survive as lines of text in JSON. */
async function textOf(version: FileVersion | undefined): Promise<string | undefined> {
  if (!version) return ''
  const bytes = version.size <= MAX_TEXT_BYTES && (await version.read())
  return bytes && !bytes.includes(0) && isUtf8(bytes) ? Buffer.from(bytes).toString() : undefined
}

async function hunksOf(old: string, now: string): Promise<string> {
  const { structuredPatch } = await import('diff')
  const options = { context: 3, maxEditLength: MAX_EDIT_LINES }
  const hunks = structuredPatch('', '', old, now, undefined, undefined, options)?.hunks ?? [
    replacement(old, now),
  ]
  const range = (start: number, count: number): string => `${count ? start : start - 1},${count}`
  return hunks
    .map(
      ({ oldStart, oldLines, newStart, newLines, lines }) =>
        `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@\n${lines.join('\n')}\n`,
    )
    .join('')
}

/** The hunk that replaces the whole text. */
function replacement(old: string, now: string) {
  const [removed, added] = [linesOf('-', old), linesOf('+', now)]
  const lines = removed.lines.concat(added.lines)
  return { oldStart: 1, oldLines: removed.count, newStart: 1, newLines: added.count, lines }
}

function linesOf(sign: string, text: string): { lines: string[]; count: number } {
  const lines = text.split('\n').map((line) => sign + line)
  if (lines.at(-1) === sign) return { lines: lines.slice(0, -1), count: lines.length - 1 }
  return { lines: [...lines, '\\ No newline at end of file'], count: lines.length }
}
