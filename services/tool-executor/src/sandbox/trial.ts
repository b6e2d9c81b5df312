import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { WorkspaceRef } from '@drover/plugin'
import { confinedRunner } from '../files/commands.ts'
import type { Bubblewrap } from './bubblewrap.ts'
import { Config, LocalSubprocess } from './subprocess.ts'

const TIMEOUT_MS = 30_000

/**
 * Runs a command in an empty workspace, the way a job is run, since a job needs the most from the
 * machine. Throws its output if it fails.
 */
export async function tryCommand(sandbox: Bubblewrap): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), 'drover-trial-'))
  const workspace: WorkspaceRef = {
    key: 'trial',
    root: join(folder, 'files'),
    state: join(folder, 'state'),
    mount: '/workspace',
    host: false,
    hidden: [],
  }
  const subprocess = new LocalSubprocess(Config.parse({}))
  let output = ''
  const { code } = await confinedRunner({ sandbox, subprocess })(
    { argv: ['bash', '-c', 'echo text > file && rg --quiet text file'], cwd: '.', env: {} },
    { workspace, mode: 'workspace-write', network: [], session: 'trial', background: true },
    { signal: AbortSignal.timeout(TIMEOUT_MS), onOutput: (chunk) => (output += chunk) },
  ).finally(() => Promise.all([subprocess.close(), rm(folder, { recursive: true })]))
  if (code !== 0) throw new Error(`a test command exited with ${code}: ${output.trim()}`)
}
