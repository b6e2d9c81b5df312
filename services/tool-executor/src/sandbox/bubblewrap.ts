import { existsSync, mkdirSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, isAbsolute, join } from 'node:path'
import type { Agent } from '@drover/contracts/agent'
import { DEFAULT_POOL } from '@drover/contracts/ids'
import {
  type Command,
  type Confined,
  type Confinement,
  type Context,
  isGranted,
  type Sandbox,
  ToolError,
  type WorkspaceRef,
} from '@drover/plugin'
import { pathWithin, writeState } from '@drover/workspace/workspaces'
import { LRUCache } from 'lru-cache'
import { z } from 'zod'
import { PRESTARTABLE } from './launcher.ts'
import { workerMegabytes } from './process-tree.ts'
import { findProgram } from './programs.ts'
import { identityOf } from './repositories.ts'
import { RepositoryScanner } from './repository-scanner.ts'
import { type Capabilities, ISOLATION, selfTest } from './self-test.ts'
import { systemMounts } from './system-mounts.ts'
import { DirectoryGuard } from './user-directory.ts'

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
    .describe('Extra paths that commands may read. The bin folder of each is added to PATH'),
  env: z
    .record(z.string(), z.string())
    .default({})
    .describe('Extra environment variables for commands. The model can read them'),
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
      "The size of a command's in-memory /tmp. Defaults to an eighth of the worker's memory, up to 1 GB",
    ),
  threads: z
    .int()
    .positive()
    .default(4096)
    .describe('How many threads one command may have at once'),
  required: z
    .boolean()
    .default(true)
    .describe(
      'Report the worker as not ready if one of its agents needs the sandbox and the sandbox does not work',
    ),
})
type Config = z.infer<typeof Config>
type Environment = Context['host']['env']

/** Confines commands with bubblewrap, in Linux namespaces. */
export class Bubblewrap implements Sandbox {
  readonly #config: Config
  readonly #capabilities: Promise<Capabilities>
  readonly #workerEnv: Environment
  readonly #node = realpathSync(process.execPath)
  readonly #mounts: ReturnType<typeof systemMounts>
  readonly #limits: string[]
  readonly #tempBytes: number
  readonly #scanners = new LRUCache<string, RepositoryScanner>({
    max: 4,
    memoMethod: (root) => new RepositoryScanner(root),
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
      ? new DirectoryGuard(workspace, this.#mounts.paths, this.#scanners.memo(workspace.root))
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
    // A later mount hides an earlier one. Drover's own Node may be inside the user's directory, and
    // must stay read-only there.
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
    // Without /proc, a Node binary cannot find the libraries that are installed beside it.
    const origin = can.proc ? undefined : { LD_ORIGIN_PATH: dirname(this.#node) }
    // The limit is set inside the sandbox, so that it counts only this command's threads and not
    // all of the user's.
    const limits =
      this.#limits.length > 0 ? [...this.#limits, `--nproc=${this.#config.threads}`] : []
    // Variables are not passed as arguments, which every user of the machine can read.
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
    // Allow a sandbox that was started in advance. That is unsafe in a user's directory: a mount
    // keeps what was at its path, which may since have been replaced.
    if (!guard && !proxy)
      PRESTARTABLE.set(command, {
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

  /**
   * Mounts a git config with the user's name and email, which a commit needs. A command can neither
   * read the user's git settings nor change the repository's.
   */
  async #identity({ state }: WorkspaceRef): Promise<string[]> {
    const file = join(state, 'gitconfig')
    await writeState(file, await identityOf(this.#workerEnv))
    return ['--ro-bind', file, '/etc/gitconfig']
  }
}

export const inject = ['workspaces', 'roster']

export function apply(ctx: Context, config: Config): void {
  const sandbox = new Bubblewrap(config, ctx.host.env, ctx.workspaces.privatePaths)
  let problem: string | undefined = 'its self-test is still running'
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
