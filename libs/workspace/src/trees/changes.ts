import { buffer } from 'node:stream/consumers'
import type { FileChange, FileVersion } from '@drover/plugin'
import { type Entry, hasSameParts, isEquivalent, pathIn, toText } from './entries.ts'
import type { PackReader } from './pack-reader.ts'

/** Says whether to leave out a file, or a folder with all that is in it. */
export type Skip = (path: string, isFolder: boolean) => boolean | Promise<boolean>

function gitModeOf({ kind, mode }: Entry): string {
  return kind === 'link' ? '120000' : mode & 0o100 ? '100755' : '100644'
}

/** Like git, it ignores times, and all of a mode but the owner's right to execute. */
function isSameToGit(a: Entry | undefined, b: Entry | undefined): boolean {
  if (!a || !b) return a === b
  return gitModeOf(a) === gitModeOf(b) && a.target === b.target && hasSameParts(a, b)
}

function versionOf(reader: PackReader, entry: Entry, path: string): FileVersion {
  return {
    mode: gitModeOf(entry),
    size: entry.kind === 'link' ? entry.target.length : entry.size,
    read: () => buffer(reader.contents(entry, path)),
    chunks: () => reader.contents(entry, path),
  }
}

/** The files and links that differ between two versions of a folder. */
export async function* changesIn(
  reader: PackReader,
  folder: string,
  versions: (Entry | undefined)[],
  skip: Skip | undefined,
): AsyncGenerator<FileChange> {
  for (const [name, sides] of await reader.align(versions, folder)) {
    if (isEquivalent(sides[0], sides[1])) continue
    const path = pathIn(folder, name)
    const [old, now] = sides.map((side) => (side?.kind === 'folder' ? undefined : side))
    if (!isSameToGit(old, now) && !(await skip?.(toText(path), false)))
      yield {
        path: toText(path),
        pathBytes: Buffer.from(path, 'latin1'),
        before: old && versionOf(reader, old, path),
        after: now && versionOf(reader, now, path),
      }
    if (sides.some((side) => side?.kind === 'folder') && !(await skip?.(toText(path), true)))
      yield* changesIn(reader, path, sides, skip)
  }
}
