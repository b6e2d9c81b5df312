import { randomUUID } from 'node:crypto'
import { existsSync, fstatSync, renameSync, rmSync, statfsSync } from 'node:fs'
import { type FileHandle, mkdir, readdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { WorkspaceSize } from '@drover/plugin'
import { ignore } from '@drover/workspace/folder'
import { tryLock } from '@drover/workspace/lock'
import { Checkout } from '@drover/workspace/trees/checkout'

const MB = 2 ** 20
/** Workspaces leave this much of the disk free, or a twentieth of a small one. */
const RESERVE = { bytes: 256 * MB, files: 1000 }
/** Enough to commit a deletion to an object store on the same disk. */
const BALLAST_BYTES = MB

/** Deletes a folder, however deep or unreadable it is. */
export function removeFolder(path: string): Promise<void> {
  return new Checkout(path).remove()
}

/** The numbered folder that one worker has for itself. */
export class Slot {
  readonly path: string
  readonly #lock: FileHandle

  constructor(path: string, lock: FileHandle) {
    this.path = path
    this.#lock = lock
  }

  /** False once the volume has been wiped, since another worker can then take the same number. */
  get isHeld(): boolean {
    return this.#lock.fd >= 0 && fstatSync(this.#lock.fd).nlink > 0
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#lock.close()
  }
}

/**
 * The disk under a worker's cache. Several workers may share it, so each locks a slot. It takes the
 * lowest free number, which gives a workspace the same path on every worker with a private disk.
 */
export class Volume {
  readonly #root: string
  readonly #trash: string
  #slot: Promise<Slot> | undefined

  constructor(workspaces: string) {
    this.#root = join(workspaces, '.cache')
    this.#trash = join(this.#root, 'trash')
  }

  async slot(): Promise<Slot> {
    const known = this.#slot
    const slot = await known?.catch(() => undefined)
    if (slot?.isHeld) return slot
    if (this.#slot !== known) return this.slot()
    this.#slot = this.#takeSlot()
    await slot?.[Symbol.asyncDispose]()
    return this.#slot
  }

  /** How much workspaces may still add to the disk. It is negative once the reserve is in use. */
  room(): WorkspaceSize {
    if (!existsSync(this.#root)) return { bytes: Infinity, files: Infinity }
    const { bsize, blocks, bavail, files, ffree } = statfsSync(this.#root)
    return {
      bytes: bavail * bsize - Math.min(RESERVE.bytes, (blocks * bsize) / 20),
      // Some file systems do not count their inodes.
      files: files > 0 ? ffree - Math.min(RESERVE.files, files / 20) : Infinity,
    }
  }

  /**
   * Keeps a file of ballast while there is room, and deletes it when there is none. So a disk that
   * something else has filled still takes the commit of a command that deletes files.
   */
  async trim(): Promise<void> {
    const ballast = join((await this.slot()).path, 'ballast')
    const { bytes } = this.room()
    if (bytes < 0) rmSync(ballast, { force: true })
    else if (bytes > 2 * BALLAST_BYTES && !existsSync(ballast))
      await writeFile(ballast, Buffer.alloc(BALLAST_BYTES)).catch(ignore('ENOENT', 'ENOSPC'))
  }

  /** Frees a folder's path at once. The promise resolves when its content is deleted too. */
  async discard(path: string): Promise<void> {
    const aside = join(this.#trash, randomUUID())
    try {
      renameSync(path, aside)
    } catch {
      return removeFolder(path)
    }
    await removeFolder(aside)
  }

  /** Deletes what dead workers left, such as the credentials of an unfinished setup. */
  async clearAbandoned(): Promise<void> {
    const names = (folder: string): Promise<string[] | undefined> =>
      readdir(folder).catch(ignore('ENOENT'))
    for (const name of (await names(this.#root)) ?? []) {
      if (!/^\d+$/.test(name)) continue
      await using slot = await this.#lock(name)
      if (slot) renameSync(slot.path, join(this.#trash, randomUUID()))
    }
    for (const name of (await names(this.#trash)) ?? []) await removeFolder(join(this.#trash, name))
  }

  async close(): Promise<void> {
    await using slot = await this.#slot?.catch(() => undefined)
    // The next worker to start deletes it. Doing so now would hold up the exit.
    if (slot?.isHeld && existsSync(slot.path))
      renameSync(slot.path, join(this.#trash, randomUUID()))
  }

  async #takeSlot(): Promise<Slot> {
    for (let number = 0; ; number++) {
      const slot = await this.#lock(`${number}`)
      if (!slot) continue
      try {
        if (existsSync(slot.path)) renameSync(slot.path, join(this.#trash, randomUUID()))
        await mkdir(slot.path, { mode: 0o700 })
        return slot
      } catch (error) {
        await slot[Symbol.asyncDispose]()
        throw error
      }
    }
  }

  async #lock(name: string): Promise<Slot | undefined> {
    await mkdir(this.#trash, { recursive: true, mode: 0o700 })
    const lock = await tryLock(join(this.#root, `${name}.lock`))
    return lock && new Slot(join(this.#root, name), lock)
  }
}
