import type { Page } from '@drover/contracts/sessions'
import type {
  AgentChange,
  AgentDefinition,
  AgentVersion,
  PublishedAgent,
  Weights,
} from '@drover/contracts/stored-agents'
import { ApiError, type RequestOptions, type Transport } from './transport.ts'

/**
 * The latest version that had all the traffic, among those older than the newest that has any now.
 * So a version that was only a canary is never returned to.
 */
function previousVersion(changes: readonly AgentChange[]): number | undefined {
  let [newest, weights, serving]: [number, Weights, number[]] = [0, {}, []]
  const alone: number[] = []
  for (const change of changes) {
    newest = change.version ?? newest
    weights = change.kind === 'delete' ? {} : (change.weights ?? weights)
    const split = Object.keys(weights).filter((version) => weights[version])
    serving = split.length > 0 ? split.map(Number) : [newest]
    if (serving.length === 1) alone.push(...serving)
  }
  return alone.findLast((version) => version < Math.max(...serving))
}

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

  /** Adds a version, unless the newest is the same. It runs at once if no split is set. */
  publish(definition: AgentDefinition, options?: RequestOptions): Promise<PublishedAgent> {
    return this.#transport.json('PUT', this.#path, { ...options, json: definition })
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
