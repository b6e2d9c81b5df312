import { existsSync, mkdirSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, isAbsolute, join } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@drover/contracts/agent'
import { DEFAULT_POOL } from '@drover/contracts/ids'
import { ToolError } from '@drover/plugin/tool'
import { isGranted } from '@drover/runtime/tools'
import type {
  Command,
  Confined,
  Confinement,
  Sandbox,
  WorkspaceRef,
} from '@drover/workspace/providers'
import { pathWithin, writeState } from '@drover/workspace/workspaces'
import { LRUCache } from 'lru-cache'
import { z } from 'zod'
import { PARTS } from './launcher.ts'
import { workerMegabytes } from './process-tree.ts'
import { findProgram } from './programs.ts'
import { identityOf } from './repositories.ts'
import { type Capabilities, ISOLATION, selfTest } from './self-test.ts'
import { Survey } from './survey.ts'
import { systemMounts } from './system-mounts.ts'
import { Protection } from './user-directory.ts'

const MB = 2 ** 20
const SYSTEM_PATH = ['/usr/local/sbin', '/usr/local/bin', '/usr/sbin', '/usr/bin', '/sbin', '/bin']

export const Config = z.strictObject({
  toolchains: z
    .array(
      z
        .string()
        .refine(
          (path) => isAbsolute(path) && existsSync(path),
          'must be the absolute path of something that exists',
        ),
    )
    .default([])
    .describe("More paths that commands may read. Each one's bin folder goes on their PATH"),
  env: z
    .record(z.string(), z.string())
    .default({})
    .describe('More variables for commands. The model can read them'),
  fileMegabytes: z
    .int()
    .positive()
    .default(4096)
    .describe('The largest file that a command may write'),
  tempMegabytes: z
    .int()
    .positive()
    .optional()
    .describe(
      "The size of a command's /tmp, which is held in memory. By default an eighth of the worker's, up to 1 GB",
    ),
  threads: z.int().positive().default(4096).describe('That one command may have at once'),
  required: z
    .boolean()
    .default(true)
    .describe(
      'The worker is not ready if one of its agents needs the sandbox, and it does not work',
    ),
})
type Config = z.infer<typeof Config>
type Environment = Context['host']['env']

export class Bubblewrap implements Sandbox {
  readonly #config: Config
  readonly #capabilities: Promise<Capabilities>
  readonly #workerEnv: Environment
  readonly #node = realpathSync(process.execPath)
  readonly #mounts: ReturnType<typeof systemMounts>
  readonly #limits: string[]
  readonly #tempBytes: number
  readonly #surveys = new LRUCache<string, Survey>({
    max: 4,
    memoMethod: (root) => new Survey(root),
  })
  /** An allow-list: nothing else of the worker's environment reaches a command. */
  readonly #env: Record<'confined' | 'none', Record<string, string>>

  constructor(config: Config, env: Environment, privatePaths: readonly string[]) {
    this.#config = config
    this.#tempBytes =
      (config.tempMegabytes ?? Math.min(Math.ceil(workerMegabytes() / 8), 1024)) * MB
    this.#workerEnv = env
    this.#capabilities = selfTest(env)
    const programs = [
      this.#node,
      ...['rg', 'git'].flatMap((name) => findProgram(name, env.PATH) ?? []),
    ]
    this.#mounts = systemMounts(programs, config.toolchains, privatePaths)
    const prlimit = findProgram('prlimit', SYSTEM_PATH.join(':'))
    this.#limits = prlimit ? [prlimit, '--core=0', `--fsize=${config.fileMegabytes * MB}`] : []

    const bins = config.toolchains.map((path) =>
      basename(path) === 'bin' ? path : join(path, 'bin'),
    )
    const path = (...rest: string[]): string =>
      [...new Set([...bins, dirname(this.#node), ...rest])].join(':')
    const common = {
      LANG: 'C.UTF-8',
      TERM: 'dumb',
      NO_COLOR: '1',
      PAGER: 'cat',
      GIT_TERMINAL_PROMPT: '0',
      GIT_EDITOR: 'true',
    }
    this.#env = {
      confined: {
        ...common,
        HOME: '/tmp',
        PATH: path(...SYSTEM_PATH, ...programs.map(dirname)),
        ...config.env,
      },
      none: {
        ...common,
        HOME: env.HOME ?? '/tmp',
        PATH: path(...(env.PATH?.split(':') ?? SYSTEM_PATH)),
        ...config.env,
      },
    }
  }

  async problem(): Promise<string | undefined> {
    return (await this.#capabilities).problem
  }

  async confine(
    { argv, cwd, env }: Command,
    { workspace, mode, network }: Confinement,
  ): Promise<Confined> {
    if (workspace.hidden.includes('.'))
      throw new ToolError('FORBIDDEN', `${workspace.root} holds Drover's own data.`)
    if (!workspace.host) mkdirSync(workspace.root, { recursive: true })
    if (mode === 'none') {
      const command = {
        argv: [...this.#limits, ...argv],
        cwd: join(workspace.root, cwd),
        env: { ...this.#env.none, ...env },
      }
      return { command, release: async () => [] }
    }
    const can = await this.#capabilities
    if (can.problem !== undefined)
      throw new ToolError('SANDBOX_UNAVAILABLE', `The command was not run: ${can.problem}`)

    const writable = mode === 'workspace-write'
    const guard = workspace.host
      ? new Protection(workspace, this.#mounts.paths, this.#surveys.memo(workspace.root))
      : undefined
    const [identity = []] =
      guard && writable
        ? await Promise.all([this.#identity(workspace), guard.protectRepositories()])
        : []
    const proxies = network.length > 0 ? await import('./proxy.ts') : undefined
    const proxy = await proxies?.openProxy(network)
    const bridge = proxy && proxies?.bridgeTo(proxy, this.#node, network)
    const temp = (path: string): string[] => [
      ...(can.sizes ? ['--size', `${this.#tempBytes}`] : []),
      '--tmpfs',
      path,
    ]
    const files = [
      writable ? '--bind' : '--ro-bind',
      workspace.root,
      workspace.mount,
      ...(guard?.mounts(writable) ?? []),
    ]
    // A later mount covers an earlier one. Drover's own Node may lie in the user's directory, and must not be changed there.
    const toolsLast = this.#mounts.paths.some((path) => pathWithin(workspace.mount, path))
    const covers = [...this.#mounts.system, ...this.#mounts.tools, ...files].filter(
      (_, index, all) => all[index - 1] === '--tmpfs',
    )
    const mounts = [
      ...this.#mounts.system,
      ...identity,
      ...(can.proc ? ['--proc', '/proc'] : []),
      ...['--dev', '/dev', ...temp('/dev/shm'), '--remount-ro', '/dev', ...temp('/tmp')],
      ...(toolsLast ? [...files, ...this.#mounts.tools] : [...this.#mounts.tools, ...files]),
      ...(bridge ? [...this.#mounts.online, ...bridge.mounts] : []),
      ...['/', ...covers].flatMap((path) => ['--remount-ro', path]),
    ]
    // Without /proc, a Node that keeps its libraries beside it cannot tell where it is.
    const origin = can.proc ? undefined : { LD_ORIGIN_PATH: dirname(this.#node) }
    // Set in here, the count is of this sandbox alone and not of all that the user runs.
    const limits =
      this.#limits.length > 0 ? [...this.#limits, `--nproc=${this.#config.threads}`] : []
    // Not as arguments, which every user of the machine can read.
    const variables = { ...this.#env.confined, ...origin, ...bridge?.env, ...env }
    const inner = {
      argv: [...(bridge?.argv ?? []), ...argv],
      cwd: join(workspace.mount, cwd),
      env: variables,
    }
    const bwrap = [can.bwrap, ...ISOLATION, ...mounts]
    const command = {
      argv: [...bwrap, '--chdir', inner.cwd, ...limits, ...inner.argv],
      cwd: '/',
      env: variables,
      supervises: true,
      maxThreads: this.#config.threads,
    }
    // A mount holds what was at its path when it was made. In a user's directory, anything may have been replaced since.
    if (!guard && !proxy)
      PARTS.set(command, {
        wrapper: [...bwrap, ...limits],
        version: `${statSync(workspace.root).ino}`,
        inner,
      })
    return {
      command,
      async release() {
        const closing = proxy?.close()
        const notes = (writable && (await guard?.restore())) || []
        const refused = (await closing) ?? []
        return refused.length > 0
          ? [...notes, `Refused: ${refused.join(', ')}. Allowed hosts: ${network.join(', ')}.`]
          : notes
      },
    }
  }

  /** A command can neither read the user's git settings nor change the repository's, and without a name it cannot commit. */
  async #identity({ state }: WorkspaceRef): Promise<string[]> {
    const file = join(state, 'gitconfig')
    await writeState(file, await identityOf(this.#workerEnv))
    return ['--ro-bind', file, '/etc/gitconfig']
  }
}

export const inject = ['workspaces', 'roster']

export function apply(ctx: Context, config: Config): void {
  const sandbox = new Bubblewrap(config, ctx.host.env, ctx.workspaces.privatePaths)
  let problem: string | undefined = 'it is being tested'
  void sandbox.problem().then((found) => {
    problem = found
    if (found) ctx.log.warn(`commands will be refused: ${found}`)
  })
  const { DROVER_POOL } = ctx.host.env
  const needsIt = (agent: Agent): boolean =>
    (!DROVER_POOL || DROVER_POOL === (agent.pool ?? DEFAULT_POOL)) &&
    agent.sandbox.mode !== 'none' &&
    isGranted(agent, { name: 'bash' })
  if (config.required)
    ctx.on('service/ready', () =>
      problem && ctx.roster.list().some(needsIt) ? `no sandbox: ${problem}` : undefined,
    )
  ctx.provide('sandbox', sandbox)
}
