import { lstatSync, type Stats } from 'node:fs'
import { lstat, mkdir, readlink } from 'node:fs/promises'
import { DroverError } from '@drover/contracts/errors'
import type { WorkspaceRef } from '@drover/plugin'
import { Folder, ignore } from './folder.ts'

/** How many symbolic links a path may go through. */
export const MAX_LINKS = 40
const MAX_PATH = 4096

/** A resolved path: the entry `name` in the open `folder`. `name` is "." for the folder itself. */
export interface Location extends AsyncDisposable {
  folder: Folder
  name: string
  /** Relative to the workspace's root, with no links and no "..". */
  path: string
  /** Undefined if nothing is there. Never a link. */
  stats: Stats | undefined
}

/** Whether a path, relative to the workspace's root, is one that no tool may reach. */
export function isHidden({ hidden }: Pick<WorkspaceRef, 'hidden'>, path: string): boolean {
  // Some file systems ignore case.
  const lower = `${path.toLowerCase()}/`
  return hidden.some((other) => other === '.' || lower.startsWith(`${other.toLowerCase()}/`))
}

/**
 * Whether git treats a folder with these entries as a repository, and so runs its config and hooks.
 * The folder's name does not matter.
 */
export function isGitDirectory(has: (name: string) => boolean): boolean {
  return has('HEAD') && (has('commondir') || (has('objects') && has('refs')))
}

/** Whether the folder is a git repository, or would become one if it had this entry. */
function isRepositoryWith(folder: Folder, entry: string): boolean {
  return isGitDirectory(
    (name) =>
      name.toLowerCase() === entry.toLowerCase() ||
      !!lstatSync(folder.at(name), { throwIfNoEntry: false }),
  )
}

/** The error for a path that does not exist. */
export function notFound(path: string): DroverError {
  return new DroverError('FILE_NOT_FOUND', `${path} does not exist`)
}

/** Throws if a caller's path is one that no file can have. */
export function checkPath(given: string): void {
  if (given.includes('\0') || given.length > MAX_PATH)
    throw new DroverError(
      'INVALID_REQUEST',
      `a path may have ${MAX_PATH} characters at most, and no NUL`,
    )
}

/** A path's segments, less those that change nothing. */
export function namesOf(path: string): string[] {
  return path.split('/').filter((name) => name !== '' && name !== '.')
}

/**
 * The segments of an absolute path after the workspace's own path, or undefined if it is outside
 * the workspace.
 */
function below({ mount, root }: WorkspaceRef, absolute: string): string[] | undefined {
  const names = namesOf(absolute)
  const base = [mount, root]
    .map(namesOf)
    .find((prefix) => prefix.every((name, index) => names[index] === name))
  return base && names.slice(base.length)
}

/**
 * Resolves a path one segment at a time, following links itself, dangling ones too. Throws
 * FORBIDDEN if the path leaves the workspace. For a `write`, it creates missing folders once it
 * knows that the whole path is allowed.
 */
export async function locate(
  workspace: WorkspaceRef,
  given: string,
  intent: 'read' | 'write',
): Promise<Location> {
  checkPath(given)
  const outside = (): never => {
    throw new DroverError('FORBIDDEN', `${given} is outside the workspace, ${workspace.mount}`)
  }
  const check = (names: readonly string[]): void => {
    if (isHidden(workspace, names.join('/')))
      throw new DroverError(
        'FORBIDDEN',
        `${given} is out of reach: it holds Drover's own data or the user's settings`,
      )
    if (intent === 'write' && workspace.host && names.some((name) => name.toLowerCase() === '.git'))
      throw new DroverError(
        'FORBIDDEN',
        `${given} is read-only: what is in .git would later run outside the sandbox`,
      )
  }

  // As a plain name this would create a folder called ~, and `rm -r ~` is an easy mistake.
  if (given.startsWith('~/')) outside()
  const todo = given.startsWith('/') ? (below(workspace, given) ?? outside()) : namesOf(given)
  if (!workspace.host && intent === 'write') await mkdir(workspace.root, { recursive: true })
  const folders = [await Folder.open(workspace.root)]
  const names: string[] = []
  const leave = async (depth: number): Promise<void> => {
    names.length = Math.max(depth - 1, 0)
    await Promise.all(folders.splice(depth).map((folder) => folder[Symbol.asyncDispose]()))
  }

  try {
    for (let links = 0; ; ) {
      const name = todo.shift() ?? '.'
      const folder = folders.at(-1) as Folder
      if (name === '..') {
        await leave(folders.length - 1 || outside())
        continue
      }
      const here = name === '.' ? names : [...names, name]
      check(here)
      if (intent === 'write' && workspace.host && isRepositoryWith(folder, name))
        throw new DroverError(
          'FORBIDDEN',
          `${given} is read-only: what is in a bare repository would later run outside the sandbox`,
        )
      const stats = await lstat(folder.at(name)).catch(ignore('ENOENT'))
      if (stats?.isSymbolicLink()) {
        if (++links > MAX_LINKS)
          throw new DroverError('INVALID_REQUEST', `${given} goes through too many symbolic links`)
        const target = await readlink(folder.at(name))
        if (target.startsWith('/')) await leave(1)
        todo.unshift(
          ...(target.startsWith('/') ? (below(workspace, target) ?? outside()) : namesOf(target)),
        )
        continue
      }
      if (todo.length === 0)
        return {
          folder,
          name,
          stats,
          path: here.join('/') || '.',
          [Symbol.asyncDispose]: () => leave(0),
        }
      if (!stats) {
        if (intent === 'read' || todo.includes('..')) throw notFound(given)
        check([...here, ...todo])
        await mkdir(folder.at(name)).catch(ignore('EEXIST'))
      } else if (!stats.isDirectory()) {
        throw new DroverError('INVALID_REQUEST', `${here.join('/')} is not a directory`)
      }
      folders.push(await folder.enter(name))
      names.push(name)
    }
  } catch (error) {
    await leave(0)
    throw error
  }
}
