import type { IncomingMessage, ServerResponse } from 'node:http'
import { Context } from '@deepseek-ai/cordis'
import { DroverError, messageOf } from '@drover/contracts/errors'
import { MAIN_LANE, type ServiceName } from '@drover/contracts/ids'
import { type Address, newAddress } from '@drover/contracts/subjects'
import type { Logger } from 'pino'
import { Hooks } from './hooks.ts'
import { type Environment, type LoadedRow, loadRow } from './load.ts'
import { mountRows } from './mount.ts'
import type { Row, Tree } from './rows.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    /** The service that this plugin is mounted in. Needs no `inject`. */
    host: Host
    /** Needs no `inject`. */
    log: Logger
  }

  interface Events {
    /** Every row is mounted, policies included. Work may be taken from now on, and not before. */
    'service/start'(): void | Promise<void>
    /** Returns why the service cannot do its work, or nothing if it can. */
    'service/ready'(): string | undefined
    /** Take no more work, and resolve once what is in hand is finished. Give it up when `deadline` aborts. */
    'service/drain'(deadline: AbortSignal): void | Promise<void>
    /** Returns metrics in Prometheus's text format. */
    'service/metrics'(): string | Promise<string>
    /** Returns true if it takes the request. */
    'service/request'(request: IncomingMessage, response: ServerResponse): boolean
  }
}

export interface HostOptions {
  service: ServiceName
  lane: string
  tree: Tree
  env: Environment
  log: Logger
}

/** One instance of one service, on a Cordis tree of its own. A process may hold several; they meet only on NATS. */
export class Host {
  readonly service: ServiceName
  readonly lane: string
  /**
   * True under `drover run`. Such a process may share a deployment's database, so it must not do
   * that deployment's housekeeping.
   */
  readonly isOneOff: boolean
  readonly address: Address
  readonly tree: Tree
  readonly env: Environment
  readonly log: Logger
  readonly root = new Context()
  readonly hooks: Hooks
  readonly #stopping = new AbortController()
  #started = false

  constructor({ service, lane, tree, env, log }: HostOptions) {
    this.service = service
    this.lane = lane
    this.isOneOff = lane !== MAIN_LANE
    this.address = newAddress(lane, service)
    this.tree = tree
    this.env = env
    this.log = log.child({ service })
    this.hooks = new Hooks(this.root, this.log)
    this.root.host = this
    this.root.log = this.log
    this.root.logger.exporter({
      // While rows start, `start` reports their failures itself, with the row that each belongs to.
      export: ({ type, name, args }) =>
        this.#started && this.log[type]({ row: name }, args.map(messageOf).join(' ')),
    })
  }

  /** Aborts when the service begins to stop. */
  get stopping(): AbortSignal {
    return this.#stopping.signal
  }

  /** Throws, naming the variable, if it is not set. */
  requireEnv(name: string, meaning: string): string {
    const value = this.env[name]
    if (!value) throw new DroverError('INVALID_CONFIG', `${this.service} needs ${name}: ${meaning}`)
    return value
  }

  /** Imports and validates those of the rows that name this service. It starts nothing. */
  async load(rows: readonly Row[] = this.tree.rows): Promise<LoadedRow[]> {
    const loaded = await Promise.all(
      rows.map((row) => loadRow(row, this.service, this.tree.builtIns, this.env)),
    )
    return loaded.filter((row) => row !== undefined)
  }

  /** Waits for the servers that the rows need, for as long as it takes. */
  async start(rows: readonly LoadedRow[]): Promise<void> {
    await mountRows(this.root, rows)
    await this.takeWork()
  }

  /** The second half of `start`, once every row is mounted. */
  async takeWork(): Promise<void> {
    this.stopping.throwIfAborted()
    await Promise.all(this.hooks.listeners('service/start').map((start) => start()))
    this.#started = true
  }

  /** Empty when the service is ready. */
  problems(): string[] {
    if (this.stopping.aborted) return ['draining']
    const problems = this.hooks.listeners('service/ready').flatMap((check) => check() ?? [])
    return problems.length > 0 || this.#started ? problems : ['starting']
  }

  async stop(deadline: AbortSignal): Promise<void> {
    this.#stopping.abort()
    const drained = Promise.allSettled(
      this.hooks.listeners('service/drain').map(async (drain) => drain(deadline)),
    )
    await Promise.race([drained, pastDeadline(deadline)])
    await this.root.fiber.dispose()
  }
}

/** Time to report what was given up at the deadline. */
const LAST_WORDS_MS = 3000

function pastDeadline(deadline: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wait = (): void => void setTimeout(resolve, LAST_WORDS_MS).unref()
    if (deadline.aborted) wait()
    else deadline.addEventListener('abort', wait)
  })
}
