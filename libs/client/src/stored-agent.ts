import type { AgentSummary } from '@drover/contracts/fleet'
import type { Page } from '@drover/contracts/sessions'
import type {
  AgentChange,
  AgentDefinition,
  AgentVersion,
  PublishedAgent,
  Weights,
} from '@drover/contracts/stored-agents'
import { previousVersion, trafficOf, withShare } from './traffic.ts'
import { ApiError, type RequestOptions, type Transport } from './transport.ts'

/**
 * One of the tenant's stored agents. Changing it needs the scope `agents`. Every replica acts on a
 * change by the time that its promise resolves.
 *
 * @example
 * const support = drover.agent('support')
 * const { version } = await support.publish({ extends: 'default', prompt: 'Be brief.' })
 */
export class StoredAgentHandle {
  readonly name: string
  readonly #transport: Transport
  readonly #path: string

  constructor(transport: Transport, name: string) {
    this.name = name
    this.#transport = transport
    this.#path = `/v1/agents/${encodeURIComponent(name)}`
  }

  /** Returns its newest version and its split, or undefined if no such agent is stored. */
  async get(options?: RequestOptions): Promise<AgentSummary | undefined> {
    const agents = await this.#transport.all<AgentSummary>('/v1/agents', options)
    return agents.find(({ name, version }) => name === this.name && version)
  }

  /** Adds a version, unless the newest is the same. It runs at once if no split is set. */
  publish(definition: AgentDefinition, options?: RequestOptions): Promise<PublishedAgent> {
    return this.#transport.json('PUT', this.#path, { ...options, json: definition })
  }

  /** Adds a version, and gives it `percent` of the traffic. The others keep their proportions. */
  async publishWithShare(
    definition: AgentDefinition,
    percent: number,
    options?: RequestOptions,
  ): Promise<PublishedAgent> {
    const before = await this.get(options)
    const traffic = before ? trafficOf(before) : {}
    // With no split, the new version would have all the traffic until the last request.
    const holds = before && !before.weights && percent < 100
    if (holds) await this.split(traffic, options)
    const published = await this.publish(definition, options).catch(async (error: unknown) => {
      if (holds && error instanceof ApiError && error.status >= 400 && error.status < 500)
        await this.split({}, options)
      throw error
    })
    await this.split(withShare(traffic, published.version, percent), options)
    return published
  }

  /** Splits sessions between versions, such as `{ 1: 90, 2: 10 }`. With `{}`, the newest runs. */
  async split(weights: Weights, options?: RequestOptions): Promise<void> {
    await this.#transport.json('PUT', `${this.#path}/traffic`, { ...options, json: { weights } })
  }

  /**
   * Gives all the traffic to `version` or, by default, to the older one that last had it all.
   * Returns that version. Later versions get no traffic until `split` gives them some.
   */
  async rollBack(version?: number, options?: RequestOptions): Promise<number> {
    const target = version ?? previousVersion(await this.changes(options))
    if (target === undefined) {
      const detail = `no older version of "${this.name}" has had all of its traffic`
      throw new ApiError({ status: 409, code: 'CONFLICT', detail })
    }
    await this.split({ [target]: 100 }, options)
    return target
  }

  /** Lists every version, oldest first. */
  versions(options?: RequestOptions): Promise<AgentVersion[]> {
    return this.#transport.all(`${this.#path}/versions`, options)
  }

  /** Returns one version, or undefined if the agent has fewer. */
  async version(version: number, options?: RequestOptions): Promise<AgentVersion | undefined> {
    const request = { ...options, query: { after: version - 1, limit: 1 } }
    const path = `${this.#path}/versions`
    return (await this.#transport.json<Page<AgentVersion, string>>('GET', path, request)).items[0]
  }

  /** Lists who changed the agent and how, oldest first. */
  changes(options?: RequestOptions): Promise<AgentChange[]> {
    return this.#transport.all(`${this.#path}/changes`, options)
  }

  /** Deletes the agent. Its open turns end with an error, and its sessions keep their history. */
  delete(options?: RequestOptions): Promise<void> {
    return this.#transport.json('DELETE', this.#path, options)
  }
}
