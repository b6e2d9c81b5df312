/** The git repositories in a user's directory, and whether git would run anything of theirs. */
import { execFile } from 'node:child_process'
import { lstatSync, readdirSync, readFileSync, type Stats } from 'node:fs'
import { basename, join } from 'node:path'
import { promisify } from 'node:util'
import { isGitDirectory } from '@drover/workspace/locate'

/** In .git: what git runs, and what makes it look elsewhere for that. */
export const GIT_CONTROLS = [
  'hooks',
  'config',
  'config.worktree',
  'commondir',
  'modules',
  'worktrees',
]

/** The lines that `git init` and `git clone` write, and a name to commit under. */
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

/** It has nothing that git would run. Some tools leave an empty file named .git, to stop git from looking further up. */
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

/** The folder's `.git`, and the folder itself if git would take it for a repository, as it does a bare one. */
export function repositoriesAt(folder: string): string[] {
  const has = (name: string): boolean => !!statsOf(join(folder, name))
  return [
    ...(has('.git') ? [join(folder, '.git')] : []),
    ...(basename(folder) !== '.git' && isGitDirectory(has) ? [folder] : []),
  ]
}

/** A git configuration with the user's name and address, and none of their other settings. */
export async function identityOf(
  env: Readonly<Record<string, string | undefined>>,
): Promise<string> {
  const args = ['config', '--global', '--includes', '--get-regexp', '^user\\.(name|email)$']
  // Git also fails when neither is set.
  const { stdout } = await promisify(execFile)('git', args, { env, cwd: '/' }).catch(() => ({
    stdout: '',
  }))
  return `[user]\n${stdout.replace(/^user\.(\w+) (.*)$/gm, (_, key, value) => `${key} = ${JSON.stringify(value)}`)}`
}
