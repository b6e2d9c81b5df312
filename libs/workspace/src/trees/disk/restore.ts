import {
  closeSync,
  constants,
  fchmodSync,
  fstatSync,
  ftruncateSync,
  futimesSync,
  lutimesSync,
  mkdirSync,
  openSync,
  readlinkSync,
  type Stats,
  symlinkSync,
  utimesSync,
  writeSync,
} from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { type Entry, hashOf, type Part, pathIn } from '../entries.ts'
import { pace } from '../pace.ts'
import { extract, type PackReader } from '../pack-reader.ts'
import { readInto } from './capture.ts'
import { type Cursor, native, OpenFolder, statAt } from './cursor.ts'
import {
  childrenByName,
  type Indexed,
  isUnchanged,
  mtimeOf,
  type Rebased,
  TICK_MS,
  verify,
} from './index.ts'
import { remove } from './remove.ts'

const { O_WRONLY, O_CREAT, O_EXCL, O_NOFOLLOW, O_NONBLOCK } = constants
const HOLE = Buffer.alloc(64 * 1024)

/** A file that is waiting for its parts. */
interface Unwritten {
  folder: string
  node: Indexed
  written: number
}

/**
 * A time as `utimes` takes it. Half a microsecond makes up for rounding, and Node would replace a
 * negative number, unlike a string, with the current time.
 */
function secondsOf({ mtime }: Entry): number | string {
  const seconds = (mtime + 0.5) / 1e6
  return seconds < 0 ? `${seconds}` : seconds
}

/** Leaves holes for long runs of zeros, so that a sparse file stays sparse. */
function writeAt(fd: number, content: Buffer, position: number, sparse: boolean): void {
  for (let done = 0; done < content.length; ) {
    const block = sparse ? content.subarray(done, done + HOLE.length) : content.subarray(done)
    const isHole = sparse && block.equals(HOLE)
    done += isHole ? block.length : writeSync(fd, block, 0, block.length, position + done)
  }
}

/**
 * Makes a folder match a tree. It first fixes the names, then writes the files pack by pack, so that
 * each pack is fetched once, and last sets the modes and times of folders.
 */
export class Restore {
  readonly #cursor: Cursor
  readonly #reader: PackReader
  readonly #signal: AbortSignal
  readonly #suspects: { has(node: Indexed): boolean }
  readonly #update: Rebased['replaced'] | undefined
  readonly #settleMs: number
  readonly #pieces = new Map<string, { file: Unwritten; part: Part; position: number }[]>()
  /** Each comes after the folders in it. */
  readonly #folders: { parent: string; node: Indexed }[] = []

  /** With `update`, it touches only those entries, and removes only the names that they had. */
  constructor(
    { cursor, reader, signal }: { cursor: Cursor; reader: PackReader; signal: AbortSignal },
    scope: { suspects: ReadonlySet<Indexed> } | { update: Rebased['replaced'] },
  ) {
    this.#cursor = cursor
    this.#reader = reader
    this.#signal = signal
    this.#update = 'update' in scope ? scope.update : undefined
    this.#suspects = 'update' in scope ? scope.update : scope.suspects
    // Nothing else writes during a restore, and it waits out the clock's tick at its end.
    this.#settleMs = this.#update ? Number.POSITIVE_INFINITY : -TICK_MS
  }

  async run(root: Indexed): Promise<void> {
    await this.#fill(root, '', false)
    for await (const [pack, content] of this.#reader.each(this.#pieces.keys())) {
      for (const { file, part, position } of this.#pieces.get(pack) ?? []) {
        await pace(this.#signal)
        const path = pathIn(file.folder, file.node.entry.name)
        this.#write(file, extract(content, part, path), position)
      }
      this.#pieces.delete(pack)
    }
    for (const { parent, node } of this.#folders) {
      await pace(this.#signal)
      using folder = new OpenFolder(this.#cursor.at(parent).path + node.entry.name, 0)
      utimesSync(native(folder.path), secondsOf(node.entry), secondsOf(node.entry))
      folder.setMode(node.entry.mode)
      verify(node, folder.stat(), this.#settleMs)
    }
    if (!this.#update) await sleep(TICK_MS)
  }

  async #fill(folder: Indexed, path: string, isNew: boolean): Promise<void> {
    if (!isNew) {
      const wanted = childrenByName(folder)
      const open = this.#cursor.at(path)
      const present = this.#update ? childrenByName(this.#update.get(folder)).keys() : open.names()
      for (const name of present) {
        await pace(this.#signal)
        if (!wanted.has(name)) await remove(open.path + name, this.#signal)
      }
    }
    for (const child of folder.children)
      if (isNew || this.#suspects.has(child)) await this.#place(child, path, isNew)
  }

  async #place(node: Indexed, folder: string, isNew: boolean): Promise<void> {
    await pace(this.#signal)
    const { name, kind, target, parts } = node.entry
    const at = this.#cursor.at(folder).path + name
    const stats = isNew ? undefined : statAt(at)
    const stays =
      stats && (kind === 'folder' ? stats.isDirectory() : await this.#matches(node, folder, stats))
    if (stats && !stays) await remove(at, this.#signal)

    if (kind === 'folder') {
      if (!stays) mkdirSync(native(at), 0o700)
      await this.#fill(node, pathIn(folder, name), !stays)
      this.#folders.push({ parent: folder, node })
    } else if (stays) {
      verify(node, stats, this.#settleMs)
    } else if (kind === 'link') {
      symlinkSync(native(target), native(at))
      lutimesSync(native(at), secondsOf(node.entry), secondsOf(node.entry))
      verify(node, statAt(at) as Stats, this.#settleMs)
    } else {
      const file = { folder, node, written: 0 }
      if (parts.length === 0) this.#write(file, Buffer.alloc(0), 0)
      let position = 0
      for (const part of parts) {
        const pieces = this.#pieces.get(part.pack) ?? []
        pieces.push({ file, part, position })
        this.#pieces.set(part.pack, pieces)
        position += part.size
      }
    }
  }

  /** Whether a file or link on the disk is already right. Hashing it is cheaper than fetching it. */
  async #matches(node: Indexed, folder: string, stats: Stats): Promise<boolean> {
    const { name, kind, mode, mtime, size, target, parts } = node.entry
    if (isUnchanged(node, stats)) return true
    if (mtimeOf(stats) !== mtime) return false
    const at = this.#cursor.at(folder).path + name
    if (kind === 'link')
      return stats.isSymbolicLink() && readlinkSync(native(at), 'latin1') === target
    if (!stats.isFile() || stats.size !== size || (stats.mode & 0o7777) !== mode) return false
    const fd = this.#cursor.open(folder, name)
    try {
      let position = 0
      for (const part of parts) {
        await pace(this.#signal)
        if (hashOf(readInto(fd, Buffer.allocUnsafe(part.size), position)) !== part.hash)
          return false
        position += part.size
      }
      return true
    } finally {
      closeSync(fd)
    }
  }

  /** Writes one part of a file. The first creates it, and the last gives it its mode and time. */
  #write(file: Unwritten, content: Buffer, position: number): void {
    const { entry } = file.node
    const isFirst = file.written === 0
    const isLarge = entry.size > 16 * HOLE.length
    file.written += content.length
    const isLast = file.written === entry.size
    const fd = openSync(
      native(this.#cursor.at(file.folder).path + entry.name),
      O_WRONLY | O_NOFOLLOW | O_NONBLOCK | (isFirst ? O_CREAT | O_EXCL : 0),
      isLast ? entry.mode : 0o600,
    )
    try {
      if (isFirst && isLarge) ftruncateSync(fd, entry.size)
      writeAt(fd, content, position, isLarge)
      if (!isLast) return
      futimesSync(fd, secondsOf(entry), secondsOf(entry))
      let stats = fstatSync(fd)
      if ((stats.mode & 0o777) !== entry.mode) {
        fchmodSync(fd, entry.mode)
        stats = fstatSync(fd)
      }
      verify(file.node, stats, this.#settleMs)
    } finally {
      closeSync(fd)
    }
  }
}
