import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import type { Config } from './config.ts'
import { diagnose, type Lack } from './diagnosis.ts'
import { type Inputs, withInputs } from './launcher.ts'
import { findProgram } from './programs.ts'
import { filterFile } from './syscall-filter.ts'

/**
 * Unshares every namespace, drops all capabilities, and lets no process outlive the command or the
 * worker.
 */
const ISOLATION = ['--unshare-all', '--die-with-parent', '--cap-drop', 'ALL']

/** How bubblewrap can be used on this machine. */
export interface Capabilities {
  lack?: undefined
  bwrap: string
  /** Bubblewrap's arguments for every command. */
  isolation: string[]
  /** The system call filter, if there is one, at the descriptor that `isolation` names. */
  filter: Inputs | undefined
  proc: boolean
  sizes: boolean
}

/** Runs a test command to find out whether bubblewrap works here, and with which features. */
export async function selfTest(
  env: Readonly<Record<string, string | undefined>>,
  { syscallFilter }: Pick<Config, 'syscallFilter'>,
): Promise<Capabilities | { lack: Lack }> {
  const lacking = (cause: string, cure: string) => ({ lack: { cause, cure } })
  if (process.platform !== 'linux')
    return lacking(
      `the sandbox needs Linux, and this is ${process.platform}`,
      'Run Drover in a Linux machine.',
    )
  const bwrap = findProgram('bwrap', env.PATH)
  if (!bwrap)
    return lacking('bubblewrap is not installed', 'Install it, as with `apt install bubblewrap`.')
  const file = syscallFilter && filterFile()
  const filter = file ? { 3: file } : undefined
  const isolation = [...ISOLATION, ...(filter ? ['--seccomp', '3'] : [])]

  /**
   * Returns the problem, or undefined. The command prints its pid, which shows that it ran in its
   * own namespace.
   */
  function attempt(...more: string[]): Promise<string | undefined> {
    const test = ['--ro-bind', '/', '/', '--dev', '/dev', ...more, '/bin/sh', '-c', 'echo $$']
    const [program = '', ...args] = withInputs(filter ?? {}, [`${bwrap}`, ...isolation, ...test])
    return promisify(execFile)(program, args, { env: {}, timeout: 30_000 }).then(
      ({ stdout }) =>
        stdout === '2\n' ? undefined : 'the test command did not run in a namespace of its own',
      (error: Error & { stderr?: string }) => error.stderr?.trim() || 'the test command failed',
    )
  }
  const [proc, sizes] = [
    ['--proc', '/proc'],
    ['--size', '4096', '--tmpfs', '/tmp'],
  ]
  const can = { bwrap, isolation, filter }
  if (!(await attempt(...proc, ...sizes))) return { ...can, proc: true, sizes: true }
  // A container may forbid a new /proc, and bubblewrap before 0.7 cannot cap a tmpfs.
  const [failure, noProc, noSizes] = await Promise.all([
    attempt(),
    attempt(...proc),
    attempt(...sizes),
  ])
  return failure ? { lack: diagnose(failure) } : { ...can, proc: !noProc, sizes: !noSizes }
}
