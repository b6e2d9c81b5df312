/**
 * A user's own directory holds things that later run outside the sandbox, such as git's hooks. What exists is mounted
 * read-only or covered. What does not, and links, which take no mount, are put right when the command has ended.
 */
import {
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  type Stats,
  symlinkSync,
} from 'node:fs'
import { basename, dirname, join } from 'node:path'
import type { WorkspaceRef } from '@drover/plugin/workspace/providers'
import { pathWithin } from '@drover/plugin/workspace/workspaces'
import { cover } from './system-mounts.ts'

/** In .git: what git runs, and what makes it look elsewhere for that. */
const GIT_CONTROLS = ['hooks', 'config', 'config.worktree', 'commondir', 'modules', 'worktrees']
/** Repositories are looked for this far down, and in this many folders. */
const MAX_DEPTH = 2
const MAX_FOLDERS = 1000

type Treatment = 'pinned' | 'read-only' | 'covered'

function statsOf(path: string): Stats | undefined {
  try {
    return lstatSync(path)
  } catch {
    return undefined
  }
}

function subfolders(folder: string): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
      entry.isDirectory() && !/^(\.|node_modules$)/.test(entry.name) ? [join(folder, entry.name)] : [],
    )
  } catch {
    return []
  }
}

const PLAIN_SETTING =
  /^(\[(core|user)\]|\t(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|symlinks|name|email) = [\w @.+-]*|)$/

/** As `git init` leaves it: with nothing that git would run. */
function isPlainRepository(git: string): boolean {
  const [hooks, config, ...others] = GIT_CONTROLS.map((name) => statsOf(join(git, name)))
  if (!hooks?.isDirectory() || !config?.isFile() || config.size > 4096 || others.some(Boolean)) return false
  try {
    const settings = readFileSync(join(git, 'config'), 'latin1').split('\n')
    return (
      readdirSync(join(git, 'hooks')).every((name) => name.endsWith('.sample')) &&
      settings.every((line) => PLAIN_SETTING.test(line))
    )
  } catch {
    return false
  }
}

class Protection {
  readonly #root: string
  readonly #mounts = new Map<string, Treatment>()
  /** What each of these must still be afterwards: a link to this target, or nothing. */
  readonly #watched = new Map<string, string | undefined>()

  constructor({ root, hidden }: WorkspaceRef, toolchains: readonly string[]) {
    this.#root = root
    const covered = hidden.map((path) => join(root, path))
    for (const path of covered) this.#protect(path, 'covered')
    for (const path of toolchains) if (pathWithin(root, path)) this.#protect(path, 'read-only')
    this.#protectRepository(root)
    for (let depth = 0, level = [root]; depth < MAX_DEPTH; depth++) {
      level = level
        .flatMap(subfolders)
        .filter((folder) => !covered.includes(folder))
        .slice(0, MAX_FOLDERS)
      for (const folder of level) if (statsOf(join(folder, '.git'))) this.#protectRepository(folder)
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
  restore(): string[] {
    const notes: string[] = []
    for (const [path, target] of this.#watched) {
      const stats = statsOf(path)
      if (stats ? stats.isSymbolicLink() && readlinkSync(path) === target : target === undefined) continue
      if (stats?.isDirectory() && basename(path) === '.git' && isPlainRepository(path)) continue
      let aside = `${path}.untrusted`
      while (statsOf(aside)) aside += '~'
      if (stats) renameSync(path, aside)
      if (target !== undefined) symlinkSync(target, path)
      const undone = stats ? `It was renamed to ${pathWithin(this.#root, aside)}` : 'It was put back'
      notes.push(`A command may not change ${pathWithin(this.#root, path)} here, since that acts outside the sandbox. ${undone}.`)
    }
    return notes
  }

  #protectRepository(folder: string): void {
    const git = join(folder, '.git')
    const isFolder = statsOf(git)?.isDirectory()
    this.#protect(git, isFolder ? 'pinned' : 'read-only')
    if (isFolder) for (const name of GIT_CONTROLS) this.#protect(join(git, name), 'read-only')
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

/** Commands that overlap share one look at the directory, taken while none of them could be moving things in it. */
export class Protections {
  readonly #active = new Map<string, { protection: Protection; users: number }>()

  enter(workspace: WorkspaceRef, toolchains: readonly string[]): { protection: Protection; leave(): void } {
    const shared = this.#active.get(workspace.root) ?? { protection: new Protection(workspace, toolchains), users: 0 }
    this.#active.set(workspace.root, shared)
    shared.users++
    return { protection: shared.protection, leave: () => --shared.users === 0 && this.#active.delete(workspace.root) }
  }
}
