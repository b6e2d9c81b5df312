/**
 * A user's own directory holds things that later run outside the sandbox, such as git's hooks. What exists is mounted
 * read-only or covered. What does not, and links, which take no mount, are put right when the command has ended.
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
import type { WorkspaceRef } from '@drover/workspace/providers'
import { pathWithin } from '@drover/workspace/workspaces'
import { GIT_CONTROLS, isPlainRepository, repositoriesAt, statsOf } from './repositories.ts'
import { reopen, type Survey } from './survey.ts'
import { cover } from './system-mounts.ts'

/** A plain repository further down, such as a build's copy of a dependency, gets no mount, so that it can be deleted. */
const PINNED_DEPTH = 2

/** Without either, a folder is no repository and holds none. */
const MARKS = ['HEAD', '.git']

const within = (folder: Buffer, name: string): Buffer =>
  Buffer.concat([folder, Buffer.from(`/${name}`)])

type Treatment = 'pinned' | 'read-only' | 'covered'

/** Those on which a program of this machine listens. Through one, a command could have that program act for it. */
function socketsIn(root: string): string[] {
  const bound = existsSync('/proc/net/unix')
    ? readFileSync('/proc/net/unix', 'utf8').match(/(?<=\d )\/.*/g)
    : []
  const paths = [...new Set(bound)]
    .filter((path) => statsOf(path)?.isSocket())
    .map((path) => realpathSync(path))
  return paths.filter((path) => pathWithin(root, path))
}

/** Returns what was added to its name, or nothing if it is not there. */
function moveAside(folder: Buffer, name: string): string | undefined {
  const at = (suffix: string): Buffer => within(folder, name + suffix)
  const stats = statsOf(folder)
  if (!stats?.isDirectory() || !statsOf(at(''))) return undefined
  let suffix = '.untrusted'
  while (statsOf(at(suffix))) suffix += '~'
  reopen(folder, stats, 0o700)
  renameSync(at(''), at(suffix))
  return suffix
}

export class Protection {
  readonly #root: string
  readonly #covered: string[]
  readonly #survey: Survey
  /** The surveyed folders whose paths are not text, in hex. */
  #unnamed = new Set<string>()
  /** The repositories whose controls no command can change. */
  readonly #guarded = new Set<string>()
  readonly #mounts = new Map<string, Treatment>()
  /** What each of these must still be afterwards: a link to this target, or nothing. */
  readonly #watched = new Map<string, string | undefined>()

  constructor({ root, hidden }: WorkspaceRef, toolchains: readonly string[], survey: Survey) {
    this.#root = root
    this.#survey = survey
    this.#covered = hidden.map((path) => join(root, path))
    for (const path of [...this.#covered, ...socketsIn(root)]) this.#protect(path, 'covered')
    for (const path of toolchains) if (pathWithin(root, path)) this.#protect(path, 'read-only')
  }

  /** Needed only before a command that may write. */
  async protectRepositories(): Promise<void> {
    const { gits, unnamed } = await this.#repositories({ afterCommand: false })
    this.#unnamed = new Set(unnamed.map((folder) => folder.toString('hex')))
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

  /** Moves aside, and never deletes, what a command put in a watched place. Returns what it did. */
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

    const { gits, unnamed } = await this.#repositories({ afterCommand: true })
    // The deepest go first, so that each is still where it was found.
    for (const folder of unnamed
      .toReversed()
      .filter((folder) => !this.#unnamed.has(folder.toString('hex')))) {
      for (const name of MARKS) {
        const suffix = moveAside(folder, name)
        if (suffix) note(`${folder}/${name}`, suffix)
      }
    }
    for (const git of gits.toSorted((a, b) => b.length - a.length)) {
      if (this.#guarded.has(git) || isPlainRepository(git)) continue
      if (basename(git) !== '.git') undo(join(git, 'HEAD'))
      else {
        // Under another name, it would still be a bare repository.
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

  /** What lies under a name that is not UTF-8 can be neither mounted nor checked. */
  async #repositories(when: {
    afterCommand: boolean
  }): Promise<{ gits: string[]; unnamed: Buffer[] }> {
    const folders = await this.#survey.take(this.#covered, when)
    return {
      gits: folders.flatMap((folder) => (isUtf8(folder) ? repositoriesAt(`${folder}`) : [])),
      unnamed: folders.filter(
        (folder) => !isUtf8(folder) && MARKS.some((name) => statsOf(within(folder, name))),
      ),
    }
  }

  #protect(path: string, treatment: Treatment): void {
    // A mount point cannot be renamed, so with each folder on the way made one, the path keeps its meaning.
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
