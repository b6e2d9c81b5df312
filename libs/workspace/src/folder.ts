import { existsSync } from 'node:fs'
import { constants, type FileHandle, open } from 'node:fs/promises'

const { O_RDONLY, O_DIRECTORY, O_NOFOLLOW, O_NONBLOCK, O_NOCTTY } = constants
/** Linux's flag to open a path without reading it, which needs no read permission. */
export const O_PATH = 0x200000

/** Without /proc there is no sandbox either, and so no confined command to race with. */
export const BY_DESCRIPTOR = existsSync('/proc/self/fd')
/** Opens a folder, but never through a link. */
export const FOLDER_FLAGS = (BY_DESCRIPTOR ? O_PATH : O_RDONLY) | O_DIRECTORY | O_NOFOLLOW
/** Opens an entry for reading, never through a link, and without blocking on a FIFO. */
export const READ_FLAGS = O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY

/** A system error's code, such as ENOENT. */
export function errnoOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException).code
}

/**
 * Returns a `catch` handler that turns errors with these codes into undefined, and rethrows the
 * rest.
 */
export function ignore(...codes: string[]): (error: unknown) => undefined {
  return (error) => {
    if (!codes.includes(errnoOf(error) ?? '')) throw error
    return undefined
  }
}

/**
 * An open directory. Like openat(2), it reaches entries through its descriptor and never follows a
 * link. So a command that replaces a folder with a link, at any moment, cannot redirect the caller.
 */
export class Folder {
  readonly path: Buffer
  readonly #handle: FileHandle

  static async open(path: string | Buffer): Promise<Folder> {
    return new Folder(await open(path, FOLDER_FLAGS), path)
  }

  private constructor(handle: FileHandle, path: string | Buffer) {
    this.#handle = handle
    this.path = Buffer.from(BY_DESCRIPTOR ? `/proc/self/fd/${handle.fd}` : path)
  }

  /** The path of an entry. It is bytes, since not every name is UTF-8. */
  at(name: string | Buffer): Buffer {
    return Buffer.concat([this.path, Buffer.from('/'), Buffer.from(name)])
  }

  enter(name: string | Buffer): Promise<Folder> {
    return Folder.open(this.at(name))
  }

  /**
   * Opens an entry for reading, without blocking on a FIFO. The caller must check the entry's type.
   */
  read(name: string | Buffer): Promise<FileHandle> {
    return open(this.at(name), READ_FLAGS)
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#handle.close()
  }
}
