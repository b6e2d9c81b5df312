import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { findProgram } from './programs.ts'

/**
 * Unshares every namespace, drops all capabilities, and lets no process outlive the command or the
 * worker.
 */
export const ISOLATION = ['--unshare-all', '--die-with-parent', '--cap-drop', 'ALL']

/** How bubblewrap can be used on this machine, or why it cannot. */
export type Capabilities =
  { problem: string } | { problem?: undefined; bwrap: string; proc: boolean; sizes: boolean }

const ALTERNATIVE =
  'If this container is itself the sandbox, give the agent `sandbox: { mode: none }`.'

/** Runs a test command to find out whether bubblewrap works here, and with which features. */
export async function selfTest(
  env: Readonly<Record<string, string | undefined>>,
): Promise<Capabilities> {
  if (process.platform !== 'linux')
    return {
      problem: `the sandbox needs Linux, and this is ${process.platform}. Run Drover in a Linux machine. ${ALTERNATIVE}`,
    }
  const bwrap = findProgram('bwrap', env.PATH)
  if (!bwrap)
    return {
      problem: `bubblewrap is not installed. Install it, as with \`apt install bubblewrap\`. ${ALTERNATIVE}`,
    }

  /**
   * Returns the problem, or undefined. The command prints its pid, which shows that it ran in its
   * own namespace.
   */
  const attempt = (...more: string[]): Promise<string | undefined> =>
    promisify(execFile)(
      bwrap,
      [...ISOLATION, '--ro-bind', '/', '/', '--dev', '/dev', ...more, '/bin/sh', '-c', 'echo $$'],
      {
        env: {},
        timeout: 30_000,
      },
    ).then(
      ({ stdout }) =>
        stdout === '2\n' ? undefined : 'the test command did not run in a namespace of its own',
      (error: Error & { stderr?: string }) => error.stderr?.trim() || 'the test command failed',
    )
  const [proc, sizes] = [
    ['--proc', '/proc'],
    ['--size', '4096', '--tmpfs', '/tmp'],
  ]
  if (!(await attempt(...proc, ...sizes))) return { bwrap, proc: true, sizes: true }
  // A container may forbid a new /proc, and bubblewrap before 0.7 cannot cap a tmpfs.
  const [failure, noProc, noSizes] = await Promise.all([
    attempt(),
    attempt(...proc),
    attempt(...sizes),
  ])
  if (!failure) return { bwrap, proc: !noProc, sizes: !noSizes }
  return {
    problem: `bubblewrap cannot make a sandbox here (${failure}). Allow unprivileged user namespaces: in a container, with a seccomp profile that permits them; on Ubuntu, with an AppArmor profile for bwrap. ${ALTERNATIVE}`,
  }
}
