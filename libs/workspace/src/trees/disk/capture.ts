import { closeSync, fstatSync, readlinkSync, readSync, type Stats } from 'node:fs'
import { isHidden } from '../../locate.ts'
import {
  byName,
  checkDepth,
  checkSize,
  type Entry,
  hashOf,
  newEntry,
  type Part,
  pathIn,
  toText,
} from '../entries.ts'
import { pace } from '../pace.ts'
import type { PackWriter } from '../pack-writer.ts'
import { PACK_BYTES } from '../packs.ts'
import type { StoreOptions, TreeSize } from '../types.ts'
import { type Cursor, native, statAt, unless } from './cursor.ts'
import {
  childrenByName,
  type Indexed,
  isUnchanged,
  mtimeOf,
  TICK_MS,
  unverified,
  verify,
} from './index.ts'

/**
 * A write through a memory map changes a file's time only if the page was clean, and the kernel
 * cleans pages within this time.
 */
const WRITEBACK_MS = 60_000
/** An entry that is removed or replaced during the walk is left out. */
const VANISHED = ['ENOENT', 'ENOTDIR', 'ELOOP', 'EINVAL', 'ENXIO']

/** Reads from a position until the buffer is full or the file ends. */
export function readInto(fd: number, buffer: Buffer, position: number): Buffer {
  let filled = 0
  for (let read = -1; read !== 0 && filled < buffer.length; filled += read)
    read = readSync(fd, buffer, filled, buffer.length - filled, position + filled)
  return filled === buffer.length ? buffer : buffer.subarray(0, filled)
}

/** The selected files and all the folders above them. */
function withFolders(files: readonly string[]): Set<string> {
  const paths = new Set(files)
  for (const path of paths) if (path.includes('/')) paths.add(path.slice(0, path.lastIndexOf('/')))
  return paths
}

/**
 * Stores a folder as a tree. It first walks the suspects, so that a tree past its limit fails before
 * anything is uploaded. Then it stores the files that changed, and last the listings above them.
 */
export class Capture {
  readonly #cursor: Cursor
  readonly #writer: PackWriter
  readonly #base: Indexed
  readonly #suspects: ReadonlySet<Indexed>
  readonly #options: StoreOptions
  readonly #signal: AbortSignal
  readonly #selected: ReadonlySet<string> | undefined
  readonly #skipped: readonly string[]
  readonly #settleMs: number
  readonly #size: TreeSize = { bytes: 0, files: 0 }
  readonly #files: { folder: string; node: Indexed }[] = []
  /** Each comes after the folders in it. */
  readonly #folders: Indexed[] = []
  readonly #vanished = new Set<Indexed>()

  constructor(
    { cursor, writer, signal }: { cursor: Cursor; writer: PackWriter; signal: AbortSignal },
    base: Indexed,
    suspects: ReadonlySet<Indexed>,
    options: StoreOptions,
  ) {
    this.#cursor = cursor
    this.#writer = writer
    this.#signal = signal
    this.#base = base
    this.#suspects = suspects
    this.#options = options
    this.#selected = options.only && withFolders(options.only.files)
    this.#skipped = options.only ? [...VANISHED, 'EACCES'] : VANISHED
    this.#settleMs = options.busy ? WRITEBACK_MS : TICK_MS
  }

  /** Returns the index of the new tree. */
  async run(): Promise<Indexed> {
    const root = unverified(this.#base.entry)
    await this.#walk(root, this.#base, this.#cursor.at('').stat(), '', 0)
    for (const { folder, node } of this.#files) {
      await pace(this.#signal)
      if (!(await this.#storeFile(folder, node))) this.#vanished.add(node)
    }
    this.#writer.separate()
    for (const node of this.#folders) {
      await pace(this.#signal)
      const children = node.children.filter((child) => !this.#vanished.has(child))
      if (children.length < node.children.length) node.ctime = Number.NaN
      node.children = children
      node.entry = await this.#writer.folder(
        node.entry,
        children.map(({ entry }) => entry),
      )
    }
    await this.#writer.finish()
    return root
  }

  async #walk(
    node: Indexed,
    old: Indexed | undefined,
    stats: Stats,
    path: string,
    depth: number,
  ): Promise<void> {
    checkDepth(depth)
    verify(node, stats, TICK_MS)
    const earlier = childrenByName(old)
    const hasSameNames = old && !this.#selected && isUnchanged(old, stats)
    const children: Indexed[] = []
    for (const name of hasSameNames ? earlier.keys() : this.#namesIn(path)) {
      const known = earlier.get(name)
      const isTrusted = known && !this.#suspects.has(known)
      if (isTrusted) this.#count(known.entry.size, known.entry.count + 1)
      const child = isTrusted ? known : await this.#examine(path, name, known, depth)
      if (child) children.push(child)
      else node.ctime = Number.NaN
    }
    node.children = children.sort((a, b) => byName(a.entry, b.entry))
    this.#folders.push(node)
  }

  *#namesIn(path: string): Generator<string> {
    try {
      yield* this.#cursor.at(path).names()
    } catch (error) {
      if (!path || !this.#skipped.includes((error as NodeJS.ErrnoException).code ?? '')) throw error
    }
  }

  /** Returns undefined for what a tree does not hold, such as a socket. */
  async #examine(
    folder: string,
    name: string,
    old: Indexed | undefined,
    depth: number,
  ): Promise<Indexed | undefined> {
    await pace(this.#signal)
    const path = pathIn(folder, name)
    const at = (): string => this.#cursor.at(folder).path + name
    const stats = unless(this.#skipped, () => statAt(at()))
    if (!stats || !this.#isWanted(path, stats)) return undefined
    const kind = stats.isFile() ? 'file' : stats.isDirectory() ? 'folder' : 'link'
    if (kind === 'link' && !stats.isSymbolicLink()) return undefined
    this.#count(kind === 'file' ? stats.size : 0, 1)
    if (kind !== 'folder' && old && isUnchanged(old, stats)) return old

    const node = unverified(newEntry(name, kind, stats.mode, mtimeOf(stats)))
    // Whatever is the same as before is not uploaded again.
    if (old?.entry.kind === kind) node.entry.parts = old.entry.parts
    if (kind === 'folder') {
      await this.#walk(node, old, stats, path, depth + 1)
    } else if (kind === 'file') {
      node.entry.size = stats.size
      this.#files.push({ folder, node })
    } else {
      verify(node, stats, TICK_MS)
      const target = unless(VANISHED, () => readlinkSync(native(at()), 'latin1'))
      if (target === undefined) return undefined
      node.entry.target = target
    }
    return node
  }

  #isWanted(path: string, stats: Stats): boolean {
    const { only } = this.#options
    if (!only || this.#selected?.has(path)) return true
    return stats.isSymbolicLink() && !isHidden(only, toText(path))
  }

  /** Returns false if the file has gone. */
  async #storeFile(folder: string, node: Indexed): Promise<boolean> {
    const { entry } = node
    const fd = unless(this.#skipped, () => this.#cursor.open(folder, entry.name))
    if (fd === undefined) return false
    try {
      const stats = fstatSync(fd)
      if (!stats.isFile()) return false
      this.#count(stats.size - entry.size, 0)
      verify(node, stats, this.#settleMs)
      entry.mode = stats.mode & 0o777
      entry.mtime = mtimeOf(stats)
      await this.#storeContent(fd, stats.size, entry)
      return true
    } finally {
      closeSync(fd)
    }
  }

  async #storeContent(fd: number, size: number, entry: Entry): Promise<void> {
    const parts: Part[] = []
    let position = 0
    while (position < size) {
      await pace(this.#signal)
      const space = await this.#writer.reserve(Math.min(size - position, PACK_BYTES))
      const content = readInto(fd, space, position)
      if (content.length === 0) break
      const hash = hashOf(content)
      const stored = [entry.parts[parts.length], parts.at(-1)].find((part) => part?.hash === hash)
      parts.push(stored ?? this.#writer.keep(content.length, hash))
      position += content.length
      if (content !== space) break
    }
    // An array that has grown keeps spare room, and an index holds many.
    entry.parts = parts.slice()
    entry.size = position
  }

  #count(bytes: number, files: number): void {
    this.#size.bytes += bytes
    this.#size.files += files
    checkSize(this.#size, this.#options.limit, this.#base.entry)
  }
}
