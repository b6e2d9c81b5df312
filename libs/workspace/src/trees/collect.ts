import { type Entry, pathIn, rootOf } from './entries.ts'
import { pace } from './pace.ts'
import type { PackReader } from './pack-reader.ts'
import type { Tree } from './types.ts'

/** The parts of a pack that are in use: their sizes, by offset. */
export type LiveParts = Map<number, number>

/** Every part that the trees need, by pack. A listing that trees share is read once. */
export async function livePartsOf(
  trees: Iterable<Tree>,
  reader: PackReader,
  signal: AbortSignal,
): Promise<Map<string, LiveParts>> {
  const live = new Map<string, LiveParts>()
  /** Returns true if the entry has a part that was not marked before. */
  const mark = (entry: Entry): boolean => {
    let isNew = false
    for (const { pack, offset, size } of entry.parts) {
      const parts = live.get(pack) ?? new Map()
      isNew ||= !parts.has(offset)
      live.set(pack, parts.set(offset, size))
    }
    return isNew
  }
  const visit = async (entry: Entry, path: string): Promise<void> => {
    if (!mark(entry) || entry.kind !== 'folder') return
    await pace(signal)
    for (const child of await reader.entries(entry, path))
      await visit(child, pathIn(path, child.name))
  }
  for (const tree of trees) await visit(rootOf(tree), '')
  return live
}

/**
 * A pack's content with zeros in place of all but its live parts, or undefined if that changes
 * nothing. The live parts keep their offsets, so no tree has to change, and zeros take no space.
 */
export function withoutDeadParts(content: Buffer, live: LiveParts): Buffer | undefined {
  const kept = Buffer.alloc(content.length)
  for (const [offset, size] of live)
    if (offset < content.length) content.copy(kept, offset, offset, offset + size)
  return kept.equals(content) ? undefined : kept
}
