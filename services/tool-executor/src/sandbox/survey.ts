import { chmodSync, readdirSync, type Stats, statfsSync } from 'node:fs'
import { setImmediate } from 'node:timers/promises'
import { statsOf } from './repositories.ts'

/** A change within the same tick of a file system's clock leaves a folder's time as it was. */
const SETTLE_MS = 2000
/** Where no program can forge that time, or change a folder without it: ext4, XFS, Btrfs, ZFS, F2FS, tmpfs and overlays. */
const KEEPS_TIME = [0xef53, 0x58465342, 0x9123683e, 0x2fc12fc1, 0xf2f52010, 0x01021994, 0x794c7630]
const FOLDERS_A_TURN = 500
const MARK = /^(\.git|head)$/i

/** Paths are held as latin1, a character a byte, since not every name is UTF-8. */
const bytesOf = (path: string): Buffer => Buffer.from(path, 'latin1')
const heldAs = (path: string): string => Buffer.from(path).toString('latin1')

interface Listing {
  ino: number
  ctimeMs: number
  /** It holds for as long as the two above do. */
  isLasting: boolean
  isMarked: boolean
  folders: string[]
}

function entriesOf(folder: string): Pick<Listing, 'isMarked' | 'folders'> | undefined {
  try {
    const entries = readdirSync(bytesOf(folder), { withFileTypes: true, encoding: 'latin1' })
    return {
      isMarked: entries.some(({ name }) => MARK.test(name)),
      folders: entries
        .filter((entry) => entry.isDirectory())
        .map(({ name }) => `${folder}/${name}`),
    }
  } catch (error) {
    // It is gone, or it is another user's, and no command can have written there either.
    if (
      ['ENOENT', 'ENOTDIR', 'EACCES', 'EPERM'].includes((error as NodeJS.ErrnoException).code ?? '')
    )
      return undefined
    throw error
  }
}

/** Gives a folder's owner these rights on it, if that is the worker's user. */
export function reopen(folder: Buffer, { uid, mode }: Stats, rights: number): void {
  if (uid === process.getuid?.() && (mode & rights) !== rights) chmodSync(folder, mode | rights)
}

/** Finds, at any depth, the folders that hold a `.git` or a `HEAD`. Only those that changed since the last time are listed again. */
export class Survey {
  readonly #root: string
  #known = new Map<string, Listing>()

  constructor(root: string) {
    this.#root = root
  }

  /** With `afterCommand`, a folder that has been closed to its owner since the last time is opened again, to be looked into. */
  async take(
    skipped: readonly string[],
    { afterCommand }: { afterCommand: boolean },
  ): Promise<Buffer[]> {
    const skips = new Set(skipped.map(heldAs))
    const device = KEEPS_TIME.includes(statfsSync(this.#root).type)
      ? statsOf(this.#root)?.dev
      : undefined
    const settled = Date.now() - SETTLE_MS
    const found = new Map<string, Listing>()
    const marked: Buffer[] = []
    const todo = [heldAs(this.#root)]
    for (const [index, folder] of todo.entries()) {
      if (index % FOLDERS_A_TURN === 0) await setImmediate()
      const path = bytesOf(folder)
      const stats = skips.has(folder) ? undefined : statsOf(path)
      if (!stats?.isDirectory()) continue
      const { ino, ctimeMs } = stats
      const known = this.#known.get(folder)
      const isSame = known?.ino === ino && known.ctimeMs === ctimeMs
      if (afterCommand && !isSame) reopen(path, stats, 0o500)
      const listing =
        isSame && known.isLasting
          ? known
          : {
              ino,
              ctimeMs,
              isLasting: stats.dev === device && ctimeMs < settled,
              isMarked: false,
              folders: [],
              ...entriesOf(folder),
            }
      found.set(folder, listing)
      if (listing.isMarked) marked.push(path)
      for (const inner of listing.folders) todo.push(inner)
    }
    this.#known = found
    return marked
  }
}
