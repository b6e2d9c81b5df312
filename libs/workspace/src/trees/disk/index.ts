/**
 * A checkout's index is its tree in memory, with the inode and change time that each entry had when
 * it was last seen to match. While those stay the same, the entry is not read again.
 */
import type { Stats } from 'node:fs'
import { type Entry, hasSameParts, isIdentical, pathIn } from '../entries.ts'
import { pace } from '../pace.ts'
import type { PackReader } from '../pack-reader.ts'

/** The kernel's clock for files ticks this slowly, so two changes may get the same time. */
export const TICK_MS = 15
/** The same, on a file system that counts whole seconds. */
const COARSE_TICK_MS = 2000

export interface Indexed {
  entry: Entry
  inode: number
  /** NaN if the entry must be read again. For a folder, it vouches only for the names in it. */
  ctime: number
  /** Sorted by name. */
  children: readonly Indexed[]
}

const NONE: readonly Indexed[] = []

export function unverified(entry: Entry, children = NONE): Indexed {
  return { entry, inode: 0, ctime: Number.NaN, children }
}

export function mtimeOf({ mtimeMs }: Stats): number {
  return Math.floor(mtimeMs * 1000)
}

/** Records that the entry matches the disk, unless that changed less than `ageMs` ago. */
export function verify(node: Indexed, { ino, ctimeMs }: Stats, ageMs: number): void {
  const needed = ctimeMs % 1000 === 0 ? Math.max(ageMs, COARSE_TICK_MS) : ageMs
  node.inode = ino
  node.ctime = Date.now() - ctimeMs >= needed ? ctimeMs : Number.NaN
}

export function isUnchanged(
  { entry, inode, ctime }: Indexed,
  stats: Pick<Stats, 'ino' | 'ctimeMs' | 'mode' | 'size'>,
): boolean {
  return (
    stats.ctimeMs === ctime &&
    stats.ino === inode &&
    (stats.mode & 0o777) === entry.mode &&
    (entry.kind !== 'file' || stats.size === entry.size)
  )
}

export function childrenByName(folder: Indexed | undefined): Map<string, Indexed> {
  return new Map(folder?.children.map((child) => [child.entry.name, child]))
}

/** An index that has been moved to another tree. */
export interface Rebased {
  root: Indexed
  /** The entries that differ from the old index, each with what it replaces. */
  replaced: Map<Indexed, Indexed | undefined>
}

/**
 * The index for the tree `root`. It keeps what `old` knew about entries that are the same, but
 * refers only to the new tree's objects, since those of the old one may have been collected.
 */
export async function rebase(
  old: Indexed | undefined,
  root: Entry,
  reader: PackReader,
  signal: AbortSignal,
): Promise<Rebased> {
  const replaced: Rebased['replaced'] = new Map()
  const visit = async (old: Indexed | undefined, entry: Entry, path: string): Promise<Indexed> => {
    const node = unverified(entry)
    if (old && isIdentical(old.entry, entry)) Object.assign(node, old, { entry })
    else replaced.set(node, old)
    if (entry.kind !== 'folder') return node
    if (old?.entry.kind === 'folder' && hasSameParts(old.entry, entry))
      return Object.assign(node, { children: old.children })
    await pace(signal)
    const earlier = childrenByName(old)
    const entries = await reader.entries(entry, path)
    for (const child of entries)
      if (!isIdentical(earlier.get(child.name)?.entry, child)) reader.prefetch(child)
    const children: Indexed[] = []
    for (const child of entries)
      children.push(await visit(earlier.get(child.name), child, pathIn(path, child.name)))
    return Object.assign(node, { children })
  }
  return { root: await visit(old, root, ''), replaced }
}
