/** What the disk thread does for checkouts. It keeps their indexes. */
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { deserialize, serialize } from 'node:v8'
import { LRUCache } from 'lru-cache'
import { type Entry, idOf, rootOf, toLatin1 } from '../entries.ts'
import { newPackCache, PackReader } from '../pack-reader.ts'
import { PackWriter } from '../pack-writer.ts'
import type { PackStore } from '../packs.ts'
import type { StoreOptions, Tree } from '../types.ts'
import { Capture } from './capture.ts'
import { Cursor } from './cursor.ts'
import { type Indexed, type Rebased, rebase } from './index.ts'
import { remove } from './remove.ts'
import { Restore } from './restore.ts'
import { findSuspects, suspectPath } from './suspects.ts'

/** About 110 MB. A larger index is still kept, but alone. */
const MAX_INDEXED_ENTRIES = 200_000

/** A checkout, as the thread knows it. */
export interface Place {
  id: number
  root: string
  indexFile: string | undefined
}

export type Operation = { place: Place } & (
  | { name: 'restore'; tree: Tree }
  | { name: 'update'; from: Tree; to: Tree }
  | { name: 'store'; options: StoreOptions }
  | { name: 'remove' | 'close' }
)

const indexes = new LRUCache<number, { index: Indexed | undefined; file: string | undefined }>({
  maxSize: MAX_INDEXED_ENTRIES,
  dispose({ index, file }, _id, reason) {
    if (reason === 'evict') save(index, file)
  },
})

function keep({ id, indexFile }: Place, index: Indexed | undefined, { count }: Entry): void {
  indexes.set(id, { index, file: indexFile }, { size: Math.min(count + 1, MAX_INDEXED_ENTRIES) })
}

/** An index only saves time, so a failure to save or load one does not matter. */
function save(index: Indexed | undefined, file: string | undefined): void {
  if (!index || !file) return
  try {
    writeFileSync(`${file}.${process.pid}`, serialize(index), { mode: 0o600 })
    renameSync(`${file}.${process.pid}`, file)
  } catch {
    rmSync(`${file}.${process.pid}`, { force: true })
  }
}

function indexOf({ id, indexFile }: Place): Indexed | undefined {
  try {
    return indexes.get(id)?.index ?? (indexFile ? deserialize(readFileSync(indexFile)) : undefined)
  } catch {
    return undefined
  }
}

/** Performs an operation, and returns the tree that the checkout's index is at afterwards. */
export async function perform(operation: Operation, packs: PackStore): Promise<Tree> {
  const { id, root, indexFile } = operation.place
  if (operation.name === 'remove' || operation.name === 'close') {
    if (operation.name === 'close') save(indexes.get(id)?.index, indexFile)
    indexes.delete(id)
    if (operation.name === 'close') return undefined
    if (indexFile) rmSync(indexFile, { force: true })
    await remove(toLatin1(root), packs.signal)
    return undefined
  }
  const cache = newPackCache()
  try {
    const disk = new Disk(root, packs, new PackReader(packs, cache))
    const old = indexOf(operation.place)
    // Others make room before the new index is built.
    if (operation.name === 'restore') keep(operation.place, old, rootOf(operation.tree))
    const index = await (operation.name === 'store'
      ? disk.store(old, operation.options)
      : operation.name === 'update'
        ? disk.update(old, operation.from, operation.to)
        : disk.restore(old, (operation as { tree: Tree }).tree))
    keep(operation.place, index, index.entry)
    return idOf(index.entry)
  } finally {
    cache.clear()
  }
}

/** One operation on a folder. Each method takes the old index and returns the new one. */
class Disk {
  readonly #root: string
  readonly #packs: PackStore
  readonly #reader: PackReader

  constructor(root: string, packs: PackStore, reader: PackReader) {
    this.#root = toLatin1(root)
    this.#packs = packs
    this.#reader = reader
  }

  async store(old: Indexed | undefined, options: StoreOptions): Promise<Indexed> {
    const { signal } = this.#packs
    using cursor = new Cursor(this.#root, options.only ? 0 : 0o500)
    const { root, replaced } = await this.#rebase(old, options.base)
    const suspects = new Set(replaced.keys())
    // A selection can change while the files do not.
    const changed = options.changed ?? (options.only && [''])
    for (const path of changed ?? []) suspectPath(root, toLatin1(path), suspects)
    if (!changed) await findSuspects(root, this.#root, suspects, signal)
    await using writer = new PackWriter(this.#packs, options.draft)
    return await new Capture({ cursor, writer, signal }, root, suspects, options).run()
  }

  async restore(old: Indexed | undefined, tree: Tree): Promise<Indexed> {
    const { signal } = this.#packs
    using cursor = new Cursor(this.#root, 0o700)
    const { root, replaced } = await this.#rebase(old, tree)
    const suspects = new Set(replaced.keys())
    if (old) await findSuspects(root, this.#root, suspects, signal)
    await new Restore({ cursor, reader: this.#reader, signal }, { suspects }).run(root)
    return root
  }

  async update(old: Indexed | undefined, from: Tree, to: Tree): Promise<Indexed> {
    const { signal } = this.#packs
    using cursor = new Cursor(this.#root, 0o700)
    const { root, replaced } = await this.#rebase((await this.#rebase(old, from)).root, to)
    await new Restore({ cursor, reader: this.#reader, signal }, { update: replaced }).run(root)
    return root
  }

  #rebase(old: Indexed | undefined, tree: Tree): Promise<Rebased> {
    return rebase(old, rootOf(tree), this.#reader, this.#packs.signal)
  }
}
