import type { ServiceName } from '@drover/contracts/ids'
import { Host, type HostOptions } from './host.ts'
import type { LoadedRow } from './load.ts'
import { mountRows } from './mount.ts'
import { proxyGlobalFetch } from './network/clients.ts'

/** A draining service still needs the services in the later groups. */
const STOP_ORDER: readonly (readonly ServiceName[])[] = [
  ['api', 'agent-loop', 'tool-executor'],
  ['llm-gateway'],
  ['session-store'],
]

/** The services that one process runs from one tree. */
export class Fleet {
  readonly hosts: readonly Host[]
  readonly #rows: readonly (readonly LoadedRow[])[]

  /** Throws if any row is broken, before anything has started. */
  static async load(
    services: readonly ServiceName[],
    options: Omit<HostOptions, 'service'>,
  ): Promise<Fleet> {
    proxyGlobalFetch(options.env)
    const hosts = services.map((service) => new Host({ ...options, service }))
    return new Fleet(hosts, await Promise.all(hosts.map((host) => host.load())))
  }

  private constructor(hosts: readonly Host[], rows: readonly (readonly LoadedRow[])[]) {
    this.hosts = hosts
    this.#rows = rows
  }

  async start(): Promise<void> {
    await Promise.all(this.hosts.map((host, index) => host.start(this.#rows[index] ?? [])))
  }

  /** Starts as the replacement of a running fleet. If any row fails, no service accepts work. */
  async startTogether(): Promise<void> {
    await Promise.all(
      this.hosts.map((host, index) => mountRows(host.root, this.#rows[index] ?? [])),
    )
    await Promise.all(this.hosts.map((host) => host.acceptWork()))
  }

  /** Stops every service at once. The replacement fleet serves any calls that their drains make. */
  async retire(deadline: AbortSignal): Promise<void> {
    await Promise.all(this.hosts.map((host) => host.stop(deadline)))
  }

  /** Empty when every service is ready. */
  problems(): string[] {
    return this.hosts.flatMap((host) =>
      host.problems().map((problem) => `${host.service}: ${problem}`),
    )
  }

  /**
   * Stops the services in order. `dependants` are other drains that need this gateway and store.
   */
  async stop(deadline: AbortSignal, dependants?: Promise<unknown>): Promise<void> {
    for (const group of STOP_ORDER) {
      await Promise.all(
        this.hosts
          .filter(({ service }) => group.includes(service))
          .map((host) => host.stop(deadline)),
      )
      await dependants
    }
  }
}
