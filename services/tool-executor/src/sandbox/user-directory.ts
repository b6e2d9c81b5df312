/**
 * A user's own directory holds things that later run outside the sandbox, such as git's hooks. What exists is mounted
 * read-only or covered. What does not, and links, which take no mount, are put right when the command has ended.
 */
import { chmodSync, existsSync, readlinkSync, realpathSync, renameSync, symlinkSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import type { WorkspaceRef } from '@drover/plugin/workspace/providers'
import { pathWithin } from '@drover/plugin/workspace/workspaces'
import { GIT_CONTROLS, isPlainRepository, statsOf, survey } from './repositories.ts'
import { cover } from './system-mounts.ts'

/** A plain repository further down, such as a build's copy of a dependency, gets no mount, so that it can be deleted. */
const PINNED_DEPTH = 2

type Treatment = 'pinned' | 'read-only' | 'covered'

export class Protection {
  readonly #root: string
  readonly #covered: string[]
  #unlisted = new Set<string>()
  readonly #mounts = new Map<string, Treatment>()
  /** What each of these must still be afterwards: a link to this target, or nothing. */
  readonly #watched = new Map<string, string | undefined>()

  constructor({ root, hidden }: WorkspaceRef, toolchains: readonly string[]) {
    this.#root = root
    this.#covered = hidden.map((path) => join(root, path))
    for (const path of this.#covered) this.#protect(path, 'covered')
    for (const path of toolchains) if (pathWithin(root, path)) this.#protect(path, 'read-only')
  }

  /** Needed only before a command that may write. */
  async protectRepositories(): Promise<void> {
    const { gits, unlisted } = await survey(this.#root, this.#covered)
    this.#unlisted = new Set(unlisted)
    for (const git of gits) {
      const depth = git.slice(this.#root.length).split('/').length - 2
      if (depth > PINNED_DEPTH && isPlainRepository(git)) continue
      const isFolder = statsOf(git)?.isDirectory()
      this.#protect(git, isFolder ? 'pinned' : 'read-only')
      if (isFolder) for (const name of GIT_CONTROLS) this.#protect(join(git, name), 'read-only')
    }
  }

  /** Bubblewrap's arguments, outermost first. */
  mounts(writable: boolean): string[] {
    const closed: string[] = []
    return [...this.#mounts.keys()].sort().flatMap((path) => {
      const treatment = this.#mounts.get(path)
      const stats = statsOf(path)
      if (!stats || stats.isSymbolicLink() || closed.some((folder) => path.startsWith(`${folder}/`))) return []
      if (treatment === 'covered') {
        closed.push(path)
        return cover(path)
      }
      const inReadOnly = [...this.#mounts].some(([other, how]) => how === 'read-only' && path.startsWith(`${other}/`))
      return writable && !inReadOnly ? [treatment === 'pinned' ? '--bind' : '--ro-bind', path, path] : []
    })
  }

  /** Moves aside, and never deletes, what a command put in a watched place. Returns what it did. */
  async restore(): Promise<string[]> {
    const notes: string[] = []
    const made = (await this.#repositories()).filter((git) => !this.#mounts.has(git)).map((git) => [git, undefined] as const)
    for (const [path, target] of new Map([...made, ...this.#watched])) {
      const stats = statsOf(path)
      if (stats ? stats.isSymbolicLink() && readlinkSync(path) === target : target === undefined) continue
      if (target === undefined && basename(path) === '.git' && isPlainRepository(path)) continue
      let aside = `${path}.untrusted`
      while (statsOf(aside)) aside += '~'
      if (stats) renameSync(path, aside)
      if (target !== undefined) symlinkSync(target, path)
      const undone = stats ? `It was renamed to ${pathWithin(this.#root, aside)}` : 'It was put back'
      notes.push(`A command may not change ${pathWithin(this.#root, path)} here, since that acts outside the sandbox. ${undone}.`)
    }
    return notes
  }

  /** A folder that a command has closed to its owner is opened again, to be looked into. */
  async #repositories(): Promise<string[]> {
    for (const seen = new Set(this.#unlisted); ; ) {
      const { gits, unlisted } = await survey(this.#root, this.#covered)
      const closed = unlisted.filter((folder) => !seen.has(folder))
      if (closed.length === 0) return gits
      for (const folder of closed) {
        seen.add(folder)
        const stats = statsOf(folder)
        if (stats?.isDirectory() && stats.uid === process.getuid?.()) chmodSync(folder, stats.mode | 0o500)
      }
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
