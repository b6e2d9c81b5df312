import type { Agent } from '@drover/contracts/agent'
import { type Context, ToolError, type ToolInvocation, type WorkspaceRef } from '@drover/plugin'
import { Output } from '@drover/workspace/output'
import { readWhole } from '@drover/workspace/read-whole'
import { confinedRunner, type RunConfined } from '../files/commands.ts'

const OUTPUT_BYTES = 16 * 1024
const SCRUB_BYTES = 64 * 2 ** 20
/** Shorter values, such as a user name, occur in files by chance. */
const MIN_SECRET_LENGTH = 8

/**
 * Lists the files that contain a line of $SECRETS. It uses a variable because any user can read a
 * process's arguments.
 */
const FIND_SECRETS =
  'printf %s "$SECRETS" | rg --no-config -uuu --text --no-messages --null -l -F -f - .'

/** The encodings in which a program is likely to write a secret to a file. */
function encodingsOf(secret: string): string[] {
  const lines = secret
    .split('\n')
    .filter((line) => line.length >= MIN_SECRET_LENGTH && !line.startsWith('-----'))
  return lines.flatMap((line) => [line, encodeURIComponent(line), ...base64Of(line)])
}

/**
 * The secret in base64: alone, and inside a longer text such as `user:secret`, at each of the three
 * byte offsets. The edges are left out there, since they depend on the neighbouring bytes.
 */
function base64Of(secret: string): string[] {
  const bytes = Buffer.from(secret)
  const within = [0, 1, 2].map((skip) =>
    bytes.subarray(skip, bytes.length - ((bytes.length - skip) % 3)).toString('base64'),
  )
  return [bytes.toString('base64'), ...within]
}

function scrubbed(bytes: Buffer, secrets: readonly string[]): Buffer {
  const latin1 = (text: string): string => Buffer.from(text).toString('latin1')
  const text = secrets.reduce(
    (rest, secret) => rest.replaceAll(latin1(secret), 'REDACTED'),
    bytes.toString('latin1'),
  )
  return Buffer.from(text, 'latin1')
}

function failed(reason: string): ToolError {
  return new ToolError('SETUP_FAILED', `The workspace is not ready: its setup ${reason}`)
}

/** An agent that has a `setup`. */
export type AgentWithSetup = Agent & Required<Pick<Agent, 'setup'>>

/** Runs agents' `setup` commands, and removes their credentials from the files that they leave. */
export class Setup {
  readonly #ctx: Pick<Context, 'fs' | 'credentials' | 'log'>
  readonly #run: RunConfined

  constructor(ctx: Context) {
    const { fs, credentials, log } = ctx
    this.#ctx = { fs, credentials, log }
    this.#run = confinedRunner(ctx)
  }

  /** If it throws, the files may still hold credentials, and must be discarded. */
  async run(
    workspace: WorkspaceRef,
    { session, signal }: ToolInvocation,
    agent: AgentWithSetup,
  ): Promise<void> {
    const { command, network, credentials } = agent.setup
    const secrets: Record<string, string> = {}
    for (const name of credentials) {
      const value = await this.#ctx.credentials.get(name, session.tenant)
      if (!value)
        throw failed(`needs the credential ${name}, and the tenant "${session.tenant}" has none.`)
      secrets[name] = value
    }
    const encodings = [...new Set(Object.values(secrets).flatMap(encodingsOf))]
    const env = {
      DROVER_TENANT: session.tenant,
      DROVER_METADATA: JSON.stringify(session.metadata ?? {}),
      ...secrets,
    }
    const mode = agent.sandbox.mode === 'none' ? 'none' : 'workspace-write'
    const output = new Output(OUTPUT_BYTES)
    const { code, exceeded, notes } = await this.#run(
      { argv: ['bash', '-ec', command], cwd: '.', env },
      { workspace, mode, network },
      { signal, onOutput: (chunk) => output.add(chunk) },
    )
    signal.throwIfAborted()
    if (code === 0 && encodings.length > 0) await this.#scrub(workspace, mode, encodings)
    if (code === 0) return

    const text = scrubbed(Buffer.from(`${output}`), [
      ...encodings,
      ...Object.values(secrets),
    ]).toString()
    // A secret can be printed in more encodings than we can search for. So with credentials, the
    // output stays out of the session's log.
    const [detail, logged] =
      credentials.length > 0 ? ["Its output is in the worker's log.", text] : [text, undefined]
    this.#ctx.log.warn(
      { tenant: session.tenant, session: session.id, code, output: logged },
      'the setup of a workspace failed',
    )
    throw failed([`${exceeded ?? `exited with code ${code}`}.`, detail, ...notes].join('\n'))
  }

  /**
   * Redacts credentials that setup left in files. For example, `git clone https://user:$TOKEN@host`
   * writes the token to .git/config.
   */
  async #scrub(
    workspace: WorkspaceRef,
    mode: Agent['sandbox']['mode'],
    secrets: readonly string[],
  ): Promise<void> {
    const { fs } = this.#ctx
    const found: Uint8Array[] = []
    const { code } = await this.#run(
      { argv: ['bash', '-c', FIND_SECRETS], cwd: '.', env: { SECRETS: secrets.join('\n') } },
      { workspace, mode, network: [] },
      { signal: AbortSignal.timeout(600_000), onOutput: (chunk) => found.push(chunk) },
    )
    if (code > 1) throw failed('could not be checked for credentials that it left in files.')
    for (const path of Buffer.concat(found).toString().split('\0').filter(Boolean)) {
      const bytes = await readWhole(await fs.open(workspace, path), SCRUB_BYTES)
      if (!bytes) throw failed(`left a credential in ${path}.`)
      await fs.write(workspace, path, scrubbed(bytes, secrets))
    }
  }
}
