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
    /** A pino logger. Needs no `inject`. */
    log: Logger
  }

  interface Events {
    /** Every row is mounted, including policies. Start accepting work here, and not before. */
    'service/start'(): void | Promise<void>
    /**
     * Return the reason why the service is not ready, or undefined if it is. `/readyz` shows it.
     */
    'service/ready'(): string | undefined
    /**
     * The service is stopping. Accept no more work, and resolve once the current work is finished.
     * Abandon that work when `deadline` aborts.
     */
    'service/drain'(deadline: AbortSignal): void | Promise<void>
    /** Return text to add to `/metrics`, in Prometheus's format. */
    'service/metrics'(): string | Promise<string>
    /** Offers a raw HTTP request on the process's port. Return true to handle it. */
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

/**
 * One replica of one service, with its own plugin tree. A process may run several. They communicate
 * only over NATS.
 */
export class Host {
  readonly service: ServiceName
  /** @internal */
  readonly lane: string
  /**
   * True under `drover run`. Such a process may share a deployment's database, so it must not do
   * that deployment's housekeeping.
   */
  readonly isOneOff: boolean
  /** This replica's unique address on NATS. */
  readonly address: Address
  /** @internal */
  readonly tree: Tree
  /** The environment variables. */
  readonly env: Environment
  readonly log: Logger
  /** @internal */
  readonly root = new Context()
  /** @internal */
  readonly hooks: Hooks
  readonly #stopping = new AbortController()
  #started = false

  /** @internal */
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
      // During start-up, `start` reports failures itself, and names the row of each.
      export: ({ type, name, args }) =>
        this.#started && this.log[type]({ row: name }, args.map(messageOf).join(' ')),
    })
  }

  /** Aborts when the service begins to stop. */
  get stopping(): AbortSignal {
    return this.#stopping.signal
  }

  /** Returns an environment variable. If it is not set, throws an error that includes `meaning`. */
  requireEnv(name: string, meaning: string): string {
    const value = this.env[name]
    if (!value) throw new DroverError('INVALID_CONFIG', `${this.service} needs ${name}: ${meaning}`)
    return value
  }

  /** @internal Imports and validates the rows that belong to this service. It starts nothing. */
  async load(rows: readonly Row[] = this.tree.rows): Promise<LoadedRow[]> {
    const loaded = await Promise.all(
      rows.map((row) => loadRow(row, this.service, this.tree.builtIns, this.env)),
    )
    return loaded.filter((row) => row !== undefined)
  }

  /** @internal Mounts the rows and accepts work. It waits, without a timeout, for their servers. */
  async start(rows: readonly LoadedRow[]): Promise<void> {
    await mountRows(this.root, rows)
    await this.acceptWork()
  }

  /** @internal The second half of `start`. Call it once every row is mounted. */
  async acceptWork(): Promise<void> {
    this.stopping.throwIfAborted()
    await Promise.all(this.hooks.listeners('service/start').map((start) => start()))
    this.#started = true
  }

  /** @internal The reasons why the service is not ready. Empty if it is. */
  problems(): string[] {
    if (this.stopping.aborted) return ['draining']
    const problems = this.hooks.listeners('service/ready').flatMap((check) => check() ?? [])
    return problems.length > 0 || this.#started ? problems : ['starting']
  }

  /** @internal Drains the service, and then unloads its plugins. */
  async stop(deadline: AbortSignal): Promise<void> {
    this.#stopping.abort()
    const drained = Promise.allSettled(
      this.hooks.listeners('service/drain').map(async (drain) => drain(deadline)),
    )
    await Promise.race([drained, pastDeadline(deadline)])
    // Unloading waits for every row that is still starting, which may be waiting for a server.
    const limit = this.#started ? deadline : AbortSignal.abort()
    await Promise.race([this.root.fiber.dispose(), pastDeadline(limit)])
  }
}

/** The time that a drain gets after its deadline, to report the work that it abandoned. */
const GRACE_MS = 3000

function pastDeadline(deadline: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wait = (): void => void setTimeout(resolve, GRACE_MS).unref()
    if (deadline.aborted) wait()
    else deadline.addEventListener('abort', wait)
  })
}
