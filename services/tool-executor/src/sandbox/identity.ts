/** The name and email that git commits with in a sandbox. */
import { execFile } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import type { Context, WorkspaceRef } from '@drover/plugin'
import { writeState } from '@drover/workspace/workspaces'

const AGENT = '[user]\nname = Drover\nemail = agent@drover.invalid\n'

/** The user's name and email, and none of their other settings. */
async function identityOfUser(env: Context['host']['env']): Promise<string> {
  const args = ['config', '--global', '--includes', '--get-regexp', '^user\\.(name|email)$']
  // Git also fails when neither is set.
  const { stdout } = await promisify(execFile)('git', args, { env, cwd: '/' }).catch(() => ({
    stdout: '',
  }))
  return stdout.replace(
    /^user\.(\w+) (.*)$/gm,
    (_, key, value) => `${key} = ${JSON.stringify(value)}`,
  )
}

/**
 * Writes git's system config for a sandbox, and returns its path. Any other config overrides it. In
 * a user's directory it has the user's identity, since a command cannot read the user's settings.
 */
export async function confinedGitConfig(
  { state, host }: WorkspaceRef,
  env: Context['host']['env'],
): Promise<string> {
  const file = join(state, 'gitconfig')
  if (host) await writeState(file, AGENT + (await identityOfUser(env)))
  else if (!existsSync(file)) await writeState(file, AGENT)
  return file
}

/** Like `confinedGitConfig`, for a command with no sandbox. The machine's own settings still apply. */
export async function unconfinedGitConfig({ state }: WorkspaceRef): Promise<string> {
  const file = join(state, 'gitconfig-unconfined')
  if (!existsSync(file)) await writeState(file, `${AGENT}[include]\npath = /etc/gitconfig\n`)
  return file
}
