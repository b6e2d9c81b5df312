import { existsSync } from 'node:fs'
import { constants, type FileHandle, open } from 'node:fs/promises'

const { O_RDONLY, O_DIRECTORY, O_NOFOLLOW, O_NONBLOCK, O_NOCTTY } = constants
/** Linux's flag to open a place without reading it, which needs no permission. */
const O_PATH = 0x200000

/** Where there is no /proc there is no sandbox either, and so no confined command to race with. */
const BY_DESCRIPTOR = existsSync('/proc/self/fd')

export function errnoOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException).code
}

/** For `catch`: these failures mean "nothing there". */
export function ignore(...codes: string[]): (error: unknown) => undefined {
  return (error) => {
    if (!codes.includes(errnoOf(error) ?? '')) throw error
    return undefined
  }
}

/**
 * An open directory. Its entries are reached through its descriptor, as openat(2) would, and never through a link.
 * So a command that swaps a folder for a link, at whatever moment, cannot lead a caller anywhere else.
 */
export class Folder {
  readonly path: Buffer
  readonly #handle: FileHandle

  static async open(path: string | Buffer): Promise<Folder> {
    return new Folder(
      await open(path, (BY_DESCRIPTOR ? O_PATH : O_RDONLY) | O_DIRECTORY | O_NOFOLLOW),
      path,
    )
  }

  private constructor(handle: FileHandle, path: string | Buffer) {
    this.#handle = handle
    this.path = Buffer.from(BY_DESCRIPTOR ? `/proc/self/fd/${handle.fd}` : path)
  }

  /** Names are bytes, since not every one is UTF-8. */
  at(name: string | Buffer): Buffer {
    return Buffer.concat([this.path, Buffer.from('/'), Buffer.from(name)])
  }

  enter(name: string | Buffer): Promise<Folder> {
    return Folder.open(this.at(name))
  }

  /** It does not block on a FIFO. The caller must check what kind of thing it got. */
  read(name: string | Buffer): Promise<FileHandle> {
    return open(this.at(name), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY)
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#handle.close()
  }
}
