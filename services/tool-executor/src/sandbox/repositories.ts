/** Inspects the git repositories in a user's directory for anything that git would execute. */
import { lstatSync, readdirSync, readFileSync, type Stats } from 'node:fs'
import { basename, join } from 'node:path'
import { isGitDirectory } from '@drover/workspace/locate'

/**
 * The entries of .git that git executes, or that point it at other places that it executes from.
 */
export const GIT_CONTROLS = [
  'hooks',
  'config',
  'config.worktree',
  'commondir',
  'modules',
  'worktrees',
]

/**
 * The safe config lines: those that `git init` and `git clone` write, and the committer's identity.
 */
const PLAIN_SETTINGS = [
  /^(\[(core|user|(remote|branch) "[\w./+-]+")\])?$/,
  /^\t(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|symlinks|name|email) = [^\\\r]*$/,
  /^\t(fetch|merge|mirror|remote|tagOpt) = [\w./*+-]+(:refs\/[\w./*+-]+)?$/,
  /^\turl = (https?:\/\/|ssh:\/\/\w|git@\w|\.{0,2}\/)[\w .:/@%~+-]*$/,
]

export function statsOf(path: string | Buffer): Stats | undefined {
  try {
    return lstatSync(path)
  } catch {
    return undefined
  }
}

/**
 * True if the repository has nothing that git would execute. An empty file named .git counts: some
 * tools create one to stop git from searching parent folders.
 */
export function isPlainRepository(git: string): boolean {
  const stats = statsOf(git)
  if (!stats?.isDirectory()) return !!stats?.isFile() && stats.size === 0
  const [hooks, config, ...others] = GIT_CONTROLS.map((name) => statsOf(join(git, name)))
  if (
    hooks?.isDirectory() === false ||
    (config && (!config.isFile() || config.size > 65_536)) ||
    others.some(Boolean)
  )
    return false
  try {
    const settings = config ? readFileSync(join(git, 'config'), 'latin1').split('\n') : []
    return (
      (!hooks || readdirSync(join(git, 'hooks')).every((name) => name.endsWith('.sample'))) &&
      settings.every((line) => PLAIN_SETTINGS.some((plain) => plain.test(line)))
    )
  } catch {
    return false
  }
}

/** The folder's `.git`, and the folder itself if git would treat it as a bare repository. */
export function repositoriesAt(folder: string): string[] {
  const has = (name: string): boolean => !!statsOf(join(folder, name))
  return [
    ...(has('.git') ? [join(folder, '.git')] : []),
    ...(basename(folder) !== '.git' && isGitDirectory(has) ? [folder] : []),
  ]
}
