import { execFile } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { describe } from 'vitest'

const run = promisify(execFile)

interface Release {
  format: number
  commit: string
}

/** The last release of each earlier format. The checkout must upgrade from all of them. */
const RELEASES: Release[] = [{ format: 1, commit: '9a229a6e14eb25a091e8c2405458f60fe087408b' }]

export const ROOT = join(import.meta.dirname, '../..')
/** The `drover` command of the checkout. */
export const CURRENT = join(ROOT, 'drover')

export const SERVICES = ['api', 'session-store', 'agent-loop', 'llm-gateway', 'tool-executor']

const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'drover', 'releases')

const git = (...args: string[]) => run('git', args, { cwd: ROOT })

/** Unpacks the release and installs it from its own lockfile, once on each machine. Returns its `drover` command. */
async function install(commit: string): Promise<string> {
  const folder = join(CACHE, commit)
  if (!existsSync(folder)) {
    mkdirSync(CACHE, { recursive: true })
    const draft = mkdtempSync(`${folder}.`)
    try {
      await git('archive', '--output', join(draft, 'source.tar'), commit)
      mkdirSync(join(draft, 'source'))
      await run('tar', ['-xf', 'source.tar', '-C', 'source'], { cwd: draft })
      renameSync(join(draft, 'source'), folder)
    } catch (error) {
      // Another test run may have been quicker.
      if (!existsSync(folder)) throw error
    } finally {
      rmSync(draft, { recursive: true, force: true })
    }
  }
  // The release sets itself up, under a lock of its own.
  await run(join(folder, 'drover'), ['--help'])
  return join(folder, 'drover')
}

/** Why the commit cannot be had, and what to do about it. */
async function absenceOf(commit: string): Promise<string | undefined> {
  if (existsSync(join(CACHE, commit))) return undefined
  const lack = `The upgrade tests need commit ${commit}, which this checkout does not have.`
  if (!existsSync(join(ROOT, '.git'))) return `${lack} Run them in a git clone.`
  if (await git('cat-file', '-e', `${commit}^{commit}`).catch(() => false)) return undefined
  const advice = `${lack} Run \`git fetch --unshallow\`, or \`git fetch origin ${commit}\`.`
  // Skipped in CI, the tests could stop running without anyone noticing.
  if (process.env.CI) throw new Error(advice)
  return advice
}

/** Defines a suite for each release, and gives it that release's `drover` command. */
export async function describeReleases(
  title: string,
  define: (old: string, release: Release) => void,
): Promise<void> {
  for (const release of RELEASES) {
    const absence = await absenceOf(release.commit)
    if (absence) console.warn(absence)
    const old = absence ? '' : await install(release.commit)
    describe.skipIf(absence)(`${title} format ${release.format}`, () => define(old, release))
  }
}
