import { chmodSync, readdirSync, type Stats, statfsSync } from 'node:fs'
import { setImmediate } from 'node:timers/promises'
import { statsOf } from './repositories.ts'

/**
 * A change within one tick of the file system's clock leaves a folder's ctime the same, so a newer
 * ctime than this is not trusted.
 */
const SETTLE_MS = 2000
/**
 * File systems where every change to a folder updates its ctime, which no program can forge: ext4,
 * XFS, Btrfs, ZFS, F2FS, tmpfs and overlayfs.
 */
const RELIABLE_CTIME = [
  0xef53, 0x58465342, 0x9123683e, 0x2fc12fc1, 0xf2f52010, 0x01021994, 0x794c7630,
]
const FOLDERS_PER_TICK = 500
const GIT_ENTRY = /^(\.git|head)$/i

/** Paths are kept as Latin-1, one character for each byte, since not every name is UTF-8. */
const bytesOf = (path: string): Buffer => Buffer.from(path, 'latin1')
const toLatin1 = (path: string): string => Buffer.from(path).toString('latin1')

interface Listing {
  ino: number
  ctimeMs: number
  /** True if the listing stays valid while `ino` and `ctimeMs` are unchanged. */
  isCacheable: boolean
  hasGitEntry: boolean
  folders: string[]
}

function entriesOf(folder: string): Pick<Listing, 'hasGitEntry' | 'folders'> | undefined {
  try {
    const entries = readdirSync(bytesOf(folder), { withFileTypes: true, encoding: 'latin1' })
    return {
      hasGitEntry: entries.some(({ name }) => GIT_ENTRY.test(name)),
      folders: entries
        .filter((entry) => entry.isDirectory())
        .map(({ name }) => `${folder}/${name}`),
    }
  } catch (error) {
    // The folder is gone, or belongs to another user. No command can have written there either.
    if (
      ['ENOENT', 'ENOTDIR', 'EACCES', 'EPERM'].includes((error as NodeJS.ErrnoException).code ?? '')
    )
      return undefined
    throw error
  }
}

/** Adds these permission bits to a folder, if the worker's user owns it. */
export function grantAccess(folder: Buffer, { uid, mode }: Stats, rights: number): void {
  if (uid === process.getuid?.() && (mode & rights) !== rights) chmodSync(folder, mode | rights)
}

/**
 * Finds the folders, at any depth, that contain a `.git` or a `HEAD`. A scan lists only the folders
 * that changed since the last one.
 */
export class RepositoryScanner {
  readonly #root: string
  #known = new Map<string, Listing>()

  constructor(root: string) {
    this.#root = root
  }

  /**
   * With `afterCommand`, a folder that was made unreadable since the last scan is made readable
   * again, so that it can be scanned.
   */
  async scan(
    skipped: readonly string[],
    { afterCommand }: { afterCommand: boolean },
  ): Promise<Buffer[]> {
    const skips = new Set(skipped.map(toLatin1))
    const device = RELIABLE_CTIME.includes(statfsSync(this.#root).type)
      ? statsOf(this.#root)?.dev
      : undefined
    const settled = Date.now() - SETTLE_MS
    const found = new Map<string, Listing>()
    const candidates: Buffer[] = []
    const todo = [toLatin1(this.#root)]
    for (const [index, folder] of todo.entries()) {
      if (index % FOLDERS_PER_TICK === 0) await setImmediate()
      const path = bytesOf(folder)
      const stats = skips.has(folder) ? undefined : statsOf(path)
      if (!stats?.isDirectory()) continue
      const { ino, ctimeMs } = stats
      const known = this.#known.get(folder)
      const isSame = known?.ino === ino && known.ctimeMs === ctimeMs
      if (afterCommand && !isSame) grantAccess(path, stats, 0o500)
      const listing =
        isSame && known.isCacheable
          ? known
          : {
              ino,
              ctimeMs,
              isCacheable: stats.dev === device && ctimeMs < settled,
              hasGitEntry: false,
              folders: [],
              ...entriesOf(folder),
            }
      found.set(folder, listing)
      if (listing.hasGitEntry) candidates.push(path)
      for (const inner of listing.folders) todo.push(inner)
    }
    this.#known = found
    return candidates
  }
}
