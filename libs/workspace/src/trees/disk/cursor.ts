/**
 * Synchronous access to a folder that a command may be changing. Every folder is reached through a
 * descriptor and no link is followed, so nothing can redirect a read or a write out of the root.
 * Paths are Latin-1 strings.
 */
import {
  chmodSync,
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  opendirSync,
  openSync,
  readdirSync,
  type Stats,
} from 'node:fs'
import { BY_DESCRIPTOR, errnoOf, FOLDER_FLAGS, O_PATH, READ_FLAGS } from '../../folder.ts'

/** A folder that takes more than this on the disk is listed as a stream. */
const LARGE_FOLDER_BYTES = 2 ** 20

/** A path as `node:fs` takes it. */
export function native(path: string): string | Buffer {
  return /[\x80-\xff]/.test(path) ? Buffer.from(path, 'latin1') : path
}

export function statAt(path: string): Stats | undefined {
  return lstatSync(native(path), { throwIfNoEntry: false })
}

/** Runs a task, and returns undefined if it fails with one of these codes. */
export function unless<T>(codes: readonly string[], task: () => T): T | undefined {
  try {
    return task()
  } catch (error) {
    if (codes.includes(errnoOf(error) ?? '')) return undefined
    throw error
  }
}

/** An open folder. If its owner lacks the `rights` to it, it has them until it is closed. */
export class OpenFolder implements Disposable {
  /** Ends in "/". */
  readonly path: string
  readonly #fd: number
  readonly #isLarge: boolean
  #lockedMode: number | undefined

  constructor(path: string, rights: number) {
    this.#fd = openSync(native(path), FOLDER_FLAGS)
    this.path = BY_DESCRIPTOR ? `/proc/self/fd/${this.#fd}/` : `${path}/`
    try {
      const { mode, size } = this.stat()
      this.#isLarge = size > LARGE_FOLDER_BYTES
      if ((mode & rights) === rights) return
      this.setMode(mode | rights)
      this.#lockedMode = mode
    } catch (error) {
      closeSync(this.#fd)
      throw error
    }
  }

  stat(): Stats {
    return fstatSync(this.#fd)
  }

  /** Sets a mode that stays after the folder is closed. */
  setMode(mode: number): void {
    chmodSync(native(this.path), mode & 0o7777)
    this.#lockedMode = undefined
  }

  *names(): Generator<string> {
    if (!this.#isLarge) return yield* readdirSync(native(this.path), 'latin1')
    using stream = opendirSync(native(this.path), { encoding: 'latin1', bufferSize: 1024 })
    for (let entry = stream.readSync(); entry; entry = stream.readSync()) yield entry.name
  }

  [Symbol.dispose](): void {
    try {
      if (this.#lockedMode !== undefined) this.setMode(this.#lockedMode)
    } finally {
      closeSync(this.#fd)
    }
  }
}

/** Moves among the folders under a root. Those on the way to the current one stay open. */
export class Cursor implements Disposable {
  readonly #rights: number
  readonly #folders: OpenFolder[]
  readonly #names: string[] = []
  #path: string | undefined = ''

  /** With no `rights`, it changes no mode. */
  constructor(root: string, rights: number) {
    const folder = new OpenFolder(root, 0)
    this.#folders = [folder]
    this.#rights = rights
    // A tree has no mode for its root, and no command could start in a locked one.
    const { mode } = folder.stat()
    if (rights && (mode & 0o700) !== 0o700) folder.setMode(mode | 0o700)
  }

  /** The folder at a path under the root. It is valid until the cursor leaves it. */
  at(path: string): OpenFolder {
    if (path !== this.#path) {
      const names = path ? path.split('/') : []
      const parting = this.#names.findIndex((name, depth) => name !== names[depth])
      this.#path = undefined
      if (parting >= 0) this.#leave(parting + 1)
      for (const name of names.slice(this.#names.length)) {
        this.#folders.push(new OpenFolder(this.#current.path + name, this.#rights))
        this.#names.push(name)
      }
      this.#path = path
    }
    return this.#current
  }

  /** Opens an entry for reading, even one that its mode forbids. The caller checks its type. */
  open(folder: string, name: string): number {
    const path = native(this.at(folder).path + name)
    try {
      return openSync(path, READ_FLAGS)
    } catch (error) {
      if (errnoOf(error) !== 'EACCES' || !this.#rights || !BY_DESCRIPTOR) throw error
      return openLocked(path)
    }
  }

  [Symbol.dispose](): void {
    this.#leave(0)
  }

  get #current(): OpenFolder {
    return this.#folders.at(-1) as OpenFolder
  }

  #leave(keep: number): void {
    this.#names.length = Math.max(keep - 1, 0)
    for (const folder of this.#folders.splice(keep).reverse()) folder[Symbol.dispose]()
  }
}

function openLocked(path: string | Buffer): number {
  const fd = openSync(path, O_PATH | constants.O_NOFOLLOW)
  try {
    const stats = fstatSync(fd)
    if (!stats.isFile()) return openSync(path, READ_FLAGS)
    const file = `/proc/self/fd/${fd}`
    chmodSync(file, 0o400)
    try {
      return openSync(file, constants.O_RDONLY)
    } finally {
      chmodSync(file, stats.mode & 0o7777)
    }
  } finally {
    closeSync(fd)
  }
}
