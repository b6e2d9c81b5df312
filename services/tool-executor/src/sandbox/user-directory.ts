/**
 * Protects the files in a user's directory that later run outside the sandbox, such as git hooks.
 * Those that exist are mounted read-only or hidden. Missing paths and links cannot be mounted, so
 * they are restored after the command ends.
 */
import { isUtf8 } from 'node:buffer'
import {
  existsSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  symlinkSync,
} from 'node:fs'
import { basename, dirname, join } from 'node:path'
import type { WorkspaceRef } from '@drover/plugin'
import { pathWithin } from '@drover/workspace/workspaces'
import { GIT_CONTROLS, isPlainRepository, repositoriesAt, statsOf } from './repositories.ts'
import { grantAccess, type RepositoryScanner } from './repository-scanner.ts'
import { cover } from './system-mounts.ts'

/**
 * A plain repository below this depth, such as a build's copy of a dependency, is not mounted, so
 * that commands can delete it.
 */
const PINNED_DEPTH = 2

/** A folder with neither entry is not a repository, and has none directly inside it. */
const GIT_ENTRIES = ['HEAD', '.git']

const within = (folder: Buffer, name: string): Buffer =>
  Buffer.concat([folder, Buffer.from(`/${name}`)])

/** A pinned folder stays writable but cannot be renamed. A covered path is hidden. */
type Treatment = 'pinned' | 'read-only' | 'covered'

/**
 * The Unix sockets under `root` that programs listen on. Through one, a command could act outside
 * the sandbox.
 */
function socketsIn(root: string): string[] {
  const bound = existsSync('/proc/net/unix')
    ? readFileSync('/proc/net/unix', 'utf8').match(/(?<=\d )\/.*/g)
    : []
  const paths = [...new Set(bound)]
    .filter((path) => statsOf(path)?.isSocket())
    .map((path) => realpathSync(path))
  return paths.filter((path) => pathWithin(root, path))
}

/**
 * Renames an entry so that git ignores it. Returns the suffix that was added, or undefined if there
 * is no such entry.
 */
function moveAside(folder: Buffer, name: string): string | undefined {
  const at = (suffix: string): Buffer => within(folder, name + suffix)
  const stats = statsOf(folder)
  if (!stats?.isDirectory() || !statsOf(at(''))) return undefined
  let suffix = '.untrusted'
  while (statsOf(at(suffix))) suffix += '~'
  grantAccess(folder, stats, 0o700)
  renameSync(at(''), at(suffix))
  return suffix
}

/** Protects a user's directory during one command. */
export class DirectoryGuard {
  readonly #root: string
  readonly #covered: string[]
  readonly #scanner: RepositoryScanner
  /** The scanned folders whose paths are not UTF-8, in hex. */
  #nonUtf8 = new Set<string>()
  /** The repositories whose hooks and config are mounted read-only. */
  readonly #guarded = new Set<string>()
  readonly #mounts = new Map<string, Treatment>()
  /**
   * Paths to check after the command. Each must still be a link to this target or, if undefined,
   * not exist.
   */
  readonly #watched = new Map<string, string | undefined>()

  constructor(
    { root, hidden }: WorkspaceRef,
    toolchains: readonly string[],
    scanner: RepositoryScanner,
  ) {
    this.#root = root
    this.#scanner = scanner
    this.#covered = hidden.map((path) => join(root, path))
    for (const path of [...this.#covered, ...socketsIn(root)]) this.#protect(path, 'covered')
    for (const path of toolchains) if (pathWithin(root, path)) this.#protect(path, 'read-only')
  }

  /** Call this before a command that may write. */
  async protectRepositories(): Promise<void> {
    const { gits, nonUtf8 } = await this.#repositories({ afterCommand: false })
    this.#nonUtf8 = new Set(nonUtf8.map((folder) => folder.toString('hex')))
    for (const git of gits) {
      const depth = git.slice(this.#root.length).split('/').length - 2
      if (depth > PINNED_DEPTH && isPlainRepository(git)) continue
      this.#guarded.add(git)
      const isFolder = statsOf(git)?.isDirectory()
      if (git !== this.#root) this.#protect(git, isFolder ? 'pinned' : 'read-only')
      if (isFolder) for (const name of GIT_CONTROLS) this.#protect(join(git, name), 'read-only')
    }
  }

  /** Bubblewrap's arguments, outermost first. */
  mounts(writable: boolean): string[] {
    const closed: string[] = []
    const readOnly: string[] = []
    return [...this.#mounts.keys()].sort().flatMap((path) => {
      const treatment = this.#mounts.get(path)
      const stats = statsOf(path)
      if (
        !stats ||
        stats.isSymbolicLink() ||
        closed.some((folder) => path.startsWith(`${folder}/`))
      )
        return []
      if (treatment === 'covered') {
        closed.push(path)
        return cover(path)
      }
      if (!writable || readOnly.some((folder) => path.startsWith(`${folder}/`))) return []
      if (treatment === 'read-only') readOnly.push(path)
      return [treatment === 'pinned' ? '--bind' : '--ro-bind', path, path]
    })
  }

  /**
   * Renames, and never deletes, whatever a command put at a protected path. Returns notices for the
   * model.
   */
  async restore(): Promise<string[]> {
    const notes: string[] = []
    const note = (path: string, suffix: string | undefined): void => {
      const name = pathWithin(this.#root, path)
      const undone = suffix ? `It was renamed to ${name}${suffix}` : 'It was put back'
      notes.push(
        `A command may not change ${name} here, since that acts outside the sandbox. ${undone}.`,
      )
    }
    const undo = (path: string): void =>
      note(path, moveAside(Buffer.from(dirname(path)), basename(path)))

    const { gits, nonUtf8 } = await this.#repositories({ afterCommand: true })
    // Rename the deepest first, so that the other paths stay valid.
    for (const folder of nonUtf8
      .toReversed()
      .filter((folder) => !this.#nonUtf8.has(folder.toString('hex')))) {
      for (const name of GIT_ENTRIES) {
        const suffix = moveAside(folder, name)
        if (suffix) note(`${folder}/${name}`, suffix)
      }
    }
    for (const git of gits.toSorted((a, b) => b.length - a.length)) {
      if (this.#guarded.has(git) || isPlainRepository(git)) continue
      if (basename(git) !== '.git') undo(join(git, 'HEAD'))
      else {
        // Renaming .git is not enough: it would still be a bare repository.
        moveAside(Buffer.from(git), 'HEAD')
        undo(git)
      }
    }
    for (const [path, target] of this.#watched) {
      const stats = statsOf(path)
      if (stats ? stats.isSymbolicLink() && readlinkSync(path) === target : target === undefined)
        continue
      undo(path)
      if (target !== undefined) symlinkSync(target, path)
    }
    return notes
  }

  /**
   * Finds the repositories. Those whose paths are not UTF-8 are listed apart, since they can be
   * neither mounted nor checked.
   */
  async #repositories(when: {
    afterCommand: boolean
  }): Promise<{ gits: string[]; nonUtf8: Buffer[] }> {
    const folders = await this.#scanner.scan(this.#covered, when)
    return {
      gits: folders.flatMap((folder) => (isUtf8(folder) ? repositoriesAt(`${folder}`) : [])),
      nonUtf8: folders.filter(
        (folder) => !isUtf8(folder) && GIT_ENTRIES.some((name) => statsOf(within(folder, name))),
      ),
    }
  }

  #protect(path: string, treatment: Treatment): void {
    // A mount point cannot be renamed. Making each parent folder one stops a command from moving
    // the path.
    for (let folder = dirname(path); folder.length > this.#root.length; folder = dirname(folder))
      if (!this.#mounts.has(folder)) this.#mounts.set(folder, 'pinned')
    const stats = statsOf(path)
    if (stats && !stats.isSymbolicLink()) {
      if (this.#mounts.get(path) !== 'covered') this.#mounts.set(path, treatment)
      return
    }
    this.#watched.set(path, stats && readlinkSync(path))
    const target = existsSync(path) && realpathSync(path)
    if (target && pathWithin(this.#root, target)) this.#protect(target, treatment)
  }
}
