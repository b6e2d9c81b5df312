import { mkdirSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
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
} from '@drover/plugin'
import { pathWithin } from '@drover/workspace/workspaces'
import { LRUCache } from 'lru-cache'
import { bridgeTo } from './bridge.ts'
import { selfTest } from './capabilities.ts'
import { Config } from './config.ts'
import { type Lack, NO_PROC } from './diagnosis.ts'
import { confinedGitConfig, unconfinedGitConfig } from './identity.ts'
import { PRESTARTABLE, withInputs } from './launcher.ts'
import { Loopbacks } from './loopbacks.ts'
import { workerMegabytes } from './process-tree.ts'
import { findProgram } from './programs.ts'
import { RepositoryScanner } from './repository-scanner.ts'
import { systemMounts } from './system-mounts.ts'
import { DirectoryGuard } from './user-directory.ts'

const MB = 2 ** 20
/** The unit of `ulimit -f` in a POSIX shell. */
const BLOCK = 512
const SYSTEM_PATH = ['/usr/local/sbin', '/usr/local/bin', '/usr/sbin', '/usr/bin', '/sbin', '/bin']
/** Where commands see their workspace's HOME. */
const HOME = '/home/sandbox'
/** Runs a program, and kills its process group if the worker dies. Bubblewrap does that by itself. */
const DIE_WITH_WORKER = [
  '/bin/sh',
  '-c',
  '( (while kill -0 $PPID; do sleep 1; done; kill -KILL 0) >/dev/null 2>&1 & ); exec "$@"',
  'sh',
]

export { Config }

type Environment = Context['host']['env']

/** Only commands of one session, under one policy, may share a loopback. */
function loopbackKeyOf({ session, mode, network }: Omit<Confinement, 'workspace'>): string {
  return JSON.stringify([session, mode, network.toSorted()])
}

/** A command line that runs `argv` once this shell code has succeeded. */
function after(prelude: string, argv: readonly string[]): string[] {
  return ['/bin/sh', '-c', `${prelude} && exec "$@"`, 'sh', ...argv]
}

function explain({ cause, cure }: Lack): string {
  return `${cause}. ${cure} If this container is itself the sandbox, give the agent \`sandbox: { mode: none }\`.`
}

/** Whether an agent runs commands in the sandbox of a worker that has this environment. */
export function needsSandbox(agent: Omit<Agent, 'name'>, { DROVER_POOL }: Environment): boolean {
  return (
    (!DROVER_POOL || DROVER_POOL === (agent.pool ?? DEFAULT_POOL)) &&
    agent.sandbox.mode !== 'none' &&
    isGranted(agent, { name: 'bash' })
  )
}

/** Confines commands with bubblewrap, in Linux namespaces. */
export class Bubblewrap implements Sandbox {
  readonly capabilities: ReturnType<typeof selfTest>
  readonly #config: Config
  readonly #workerEnv: Environment
  readonly #node = realpathSync(process.execPath)
  readonly #mounts: ReturnType<typeof systemMounts>
  readonly #limits: string
  readonly #tempBytes: number
  readonly #nsenter: string
  readonly #loopbacks = new Loopbacks()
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
    this.capabilities = selfTest(env, config)
    const programs = [
      this.#node,
      ...['rg', 'git'].flatMap((name) => findProgram(name, env.PATH) ?? []),
    ]
    this.#mounts = systemMounts(programs, config.toolchains, privatePaths)
    this.#limits = `ulimit -c 0 && ulimit -f ${(config.fileMegabytes * MB) / BLOCK}`
    this.#nsenter = findProgram('nsenter', [...SYSTEM_PATH, env.PATH].join(':')) ?? 'nsenter'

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
    const { lack } = await this.capabilities
    return lack && explain(lack)
  }

  /** Whether a command that is confined now could reach a background job. */
  sharesLoopback(confinement: Omit<Confinement, 'workspace'>): boolean {
    return this.#loopbacks.has(loopbackKeyOf(confinement))
  }

  async confine(given: Command, confinement: Confinement): Promise<Confined> {
    const { argv, cwd, env } = given
    const { workspace, mode, network, session, background } = confinement
    if (workspace.hidden.includes('.'))
      throw new ToolError('FORBIDDEN', `${workspace.root} holds Drover's own data.`)
    if (!workspace.host) mkdirSync(workspace.root, { recursive: true })
    if (mode === 'none')
      return { command: await this.#unconfined(given, confinement), release: async () => [] }
    const can = await this.capabilities
    if (can.lack)
      throw new ToolError('SANDBOX_UNAVAILABLE', `The command was not run: ${explain(can.lack)}`)

    const writable = mode === 'workspace-write'
    const guard = workspace.host
      ? new DirectoryGuard(workspace, this.#mounts.paths, this.#scanners.memo(workspace.root))
      : undefined
    const home = writable ? workspace.checkout?.home : undefined
    const [gitConfig] = await Promise.all([
      confinedGitConfig(workspace, this.#workerEnv),
      writable && guard?.protectRepositories(),
    ])
    const loopback =
      session && (background || this.sharesLoopback(confinement))
        ? await this.#loopbacks.join(loopbackKeyOf(confinement), can.bwrap)
        : undefined
    const proxy =
      network.length > 0
        ? await (await import('./proxy.ts'))
            .openProxy(network, this.#workerEnv)
            .catch((error: unknown) => {
              loopback?.leave()
              throw error
            })
        : undefined
    const bridge = proxy && bridgeTo(proxy.socket, this.#node, network)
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
      ...['--ro-bind', gitConfig, '/etc/gitconfig'],
      ...(home ? ['--bind', home, HOME] : []),
      ...(can.proc ? ['--proc', '/proc'] : []),
      ...['--dev', '/dev', ...temp('/dev/shm'), '--remount-ro', '/dev', ...temp('/tmp')],
      ...(toolsLast ? [...files, ...this.#mounts.tools] : [...this.#mounts.tools, ...files]),
      ...(bridge ? [...this.#mounts.online, ...bridge.mounts] : []),
      ...['/', ...covers].flatMap((path) => ['--remount-ro', path]),
    ]
    // Without /proc, a Node binary cannot find the libraries that are installed beside it.
    const origin = can.proc ? undefined : { LD_ORIGIN_PATH: dirname(this.#node) }
    // The limit is set inside the sandbox, so that it counts only this command's threads and not
    // all of the user's. Its option is -u in bash, and -p in dash.
    const { threads } = this.#config
    const limits = `${this.#limits} && { ulimit -u ${threads} 2>/dev/null || ulimit -p ${threads}; }`
    // Variables are not passed as arguments, which every user of the machine can read.
    const variables = {
      HOME: home ? HOME : '/tmp',
      GIT_CONFIG_SYSTEM: '/etc/gitconfig',
      ...this.#env.confined,
      ...origin,
      ...bridge?.env,
      ...env,
    }
    const inner = {
      argv: [...(bridge?.argv ?? []), ...argv],
      cwd: join(workspace.mount, cwd),
      env: variables,
    }
    const bwrap = loopback
      ? [this.#nsenter, ...loopback.args, can.bwrap, ...can.isolation, '--share-net', ...mounts]
      : [can.bwrap, ...can.isolation, ...mounts]
    const inputs = { ...can.filter, ...this.#mounts.inputs }
    const command = {
      argv: withInputs(inputs, [...bwrap, '--chdir', inner.cwd, ...after(limits, inner.argv)]),
      cwd: '/',
      env: variables,
      supervises: true,
      maxThreads: threads,
    }
    // Allow a sandbox that was started in advance. That is unsafe in a user's directory: a mount
    // keeps what was at its path, which may since have been replaced.
    if (!guard && !proxy && !loopback)
      PRESTARTABLE.set(command, {
        wrapper: { argv: bwrap, inputs },
        prelude: limits,
        version: [workspace.root, home].map((path) => path && statSync(path).ino).join(),
        inner,
      })
    return {
      command,
      async release() {
        loopback?.leave()
        const closing = proxy?.close()
        const notes = (writable && (await guard?.restore())) || []
        const refused = (await closing) ?? []
        return refused.length > 0
          ? [...notes, `Refused: ${refused.join(', ')}. Allowed hosts: ${network.join(', ')}.`]
          : notes
      },
    }
  }

  async #unconfined(
    { argv, cwd, env }: Command,
    { workspace, background }: Confinement,
  ): Promise<Command> {
    const git = workspace.host
      ? undefined
      : { GIT_CONFIG_SYSTEM: await unconfinedGitConfig(workspace) }
    return {
      argv: [...(background ? DIE_WITH_WORKER : []), ...after(this.#limits, argv)],
      cwd: join(workspace.root, cwd),
      env: { ...git, ...this.#env.none, ...env },
    }
  }
}

export const inject = ['workspaces', 'roster']

export function apply(ctx: Context, config: Config): void {
  const sandbox = new Bubblewrap(config, ctx.host.env, ctx.workspaces.privatePaths)
  let problem: string | undefined = 'its self-test is still running'
  void sandbox.capabilities.then((can) => {
    problem = can.lack && explain(can.lack)
    if (can.lack) ctx.log.warn(`commands will be refused: ${problem}`)
    else if (!can.proc) ctx.log.warn(`${NO_PROC.cause}. ${NO_PROC.cure}`)
  })
  const needsIt = (agent: Agent): boolean => needsSandbox(agent, ctx.host.env)
  if (config.required)
    ctx.on('service/ready', () =>
      problem && ctx.roster.list().some(needsIt) ? `no sandbox: ${problem}` : undefined,
    )
  ctx.provide('sandbox', sandbox)
}
