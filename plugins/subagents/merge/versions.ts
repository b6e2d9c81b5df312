import { isUtf8 } from 'node:buffer'
import type { FileChange, FileVersion } from '@drover/plugin'
import { mergeText } from '@drover/workspace/merge-text'
import type { Tree, Trees } from '@drover/workspace/trees'

/** A larger file is not merged by line. */
const MAX_TEXT_BYTES = 2 ** 20

/** The git mode of a symbolic link. */
export const LINK = '120000'
/** The `.gitignore` of the folder for conflicts. */
export const IGNORE_ALL = Buffer.from('*\n')

/** The files when the child started, and what each side has made of them. */
export type Sides = Record<'base' | 'child' | 'parent', Tree>

export async function contentOf(
  version: FileVersion,
): Promise<Uint8Array | AsyncIterable<Uint8Array>> {
  return version.chunks?.() ?? version.read()
}

async function textOf(version: FileVersion | undefined): Promise<string | undefined> {
  if (!version || version.mode === LINK || version.size > MAX_TEXT_BYTES) return undefined
  const bytes = Buffer.from(await version.read())
  return isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : undefined
}

/** The file with both sides' edits, if it is text and they do not overlap. */
export async function combine(
  { before, after }: FileChange,
  theirs: FileVersion | undefined,
): Promise<Buffer | undefined> {
  const [base, a, b] = await Promise.all([before, after, theirs].map(textOf))
  if (base === undefined || a === undefined || b === undefined) return undefined
  const text = await mergeText(base, a, b)
  return text === undefined ? undefined : Buffer.from(text)
}

/** What one side changed at these paths, or below them. */
export function changesAt(
  trees: Trees,
  base: Tree,
  side: Tree,
  paths: readonly string[],
): AsyncGenerator<FileChange> {
  const prefixesOf = (path: string): string[] =>
    path.split('/').map((_, at, names) => names.slice(0, at + 1).join('/'))
  const [wanted, onTheWay] = [new Set(paths), new Set(paths.flatMap(prefixesOf))]
  return trees.changes(
    base,
    side,
    (path, isFolder) =>
      !(isFolder && onTheWay.has(path)) && !prefixesOf(path).some((prefix) => wanted.has(prefix)),
  )
}
