import type { ObjectStore } from '../objects/object-store.ts'
import { type Entry, isTree, pathIn, rootOf } from './entries.ts'
import { pace } from './pace.ts'
import { newPackCache, PackReader } from './pack-reader.ts'
import { compress, draftOf, type PackStore } from './packs.ts'
import type { Roots, Tree } from './types.ts'

const PARALLEL_DELETES = 8

/** The parts of a pack that are in use: their sizes, by offset. */
type LiveParts = Map<number, number>

/**
 * The packs are listed before the roots are read. So a listed pack either has a live draft, and is
 * left alone, or holds nothing that a later commit can start to use. No upload is raced.
 */
export async function collect(
  objects: ObjectStore,
  packs: PackStore,
  readRoots: () => Promise<Roots>,
  scrub: boolean,
): Promise<void> {
  const { prefix, signal } = packs
  let listed = (await objects.list(prefix, signal)).map((key) => key.slice(prefix.length))
  while (listed.length > 0) {
    const roots = await readRoots()
    const uploading = new Set(roots.drafts)
    const settled = listed.filter((pack) => !uploading.has(draftOf(pack)))
    const live = await livePartsOf(roots.trees, packs)
    const dead = settled.filter((pack) => !live.has(pack)).values()
    const deleters = Array.from({ length: PARALLEL_DELETES }, async () => {
      for (const pack of dead) await objects.delete(prefix + pack, signal)
    })
    await Promise.all(deleters)
    if (!scrub) return
    // A rewrite may undo that of a collection with newer roots, so it is checked once more.
    listed = []
    const reader = new PackReader(packs, newPackCache())
    for await (const [pack, content] of reader.each(settled.filter((pack) => live.has(pack)))) {
      const kept = content && withoutDeadParts(content, live.get(pack) as LiveParts)
      if (!kept) continue
      await packs.put(pack, await compress(kept))
      listed.push(pack)
    }
  }
}

/** Every part that the trees need, by pack. A listing that trees share is read once. */
async function livePartsOf(
  trees: Iterable<Tree>,
  packs: PackStore,
): Promise<Map<string, LiveParts>> {
  const cache = newPackCache()
  const reader = new PackReader(packs, cache)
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
    await pace(packs.signal)
    for (const child of await reader.entries(entry, path))
      await visit(child, pathIn(path, child.name))
  }
  for (const tree of trees) if (tree && isTree(tree)) await visit(rootOf(tree), '')
  cache.clear()
  return live
}

/**
 * A pack's content with zeros in place of all but its live parts, or undefined if that changes
 * nothing. The live parts keep their offsets, so no tree has to change, and zeros take no space.
 */
function withoutDeadParts(content: Buffer, live: LiveParts): Buffer | undefined {
  const kept = Buffer.alloc(content.length)
  for (const [offset, size] of live)
    if (offset < content.length) content.copy(kept, offset, offset, offset + size)
  return kept.equals(content) ? undefined : kept
}
