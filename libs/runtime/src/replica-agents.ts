import { setTimeout as sleep } from 'node:timers/promises'
import type { Bus } from '@drover/bus/bus'
import { SERVICES } from '@drover/contracts/ids'
import { type AgentListing, listAgentsOf } from '@drover/contracts/replica-agents'
import type { Address } from '@drover/contracts/subjects'
import { LRUCache } from 'lru-cache'

/** How long replicas have to announce themselves, and then to list their agents. */
const DISCOVERY_MS = 200
const ANSWER_MS = 1000
/** How long a survey is cached, so that any number of callers cost a few messages a second. */
const CACHE_MS = 250

export interface Survey {
  replicas: { address: Address; agents: AgentListing[] }[]
  /** False if a replica did not answer, so an agent that is not listed may still exist. */
  complete: boolean
}

/** Asks every live replica which agents it has. Replicas differ during a rollout. */
export class ReplicaAgents {
  readonly #bus: Bus
  readonly #latest = new LRUCache<'survey', Survey>({
    max: 1,
    ttl: CACHE_MS,
    fetchMethod: () => this.#ask(),
  })
  #discovery: Promise<void> | undefined

  constructor(bus: Bus) {
    this.#bus = bus
  }

  survey(): Promise<Survey> {
    return this.#latest.forceFetch('survey')
  }

  async #ask(): Promise<Survey> {
    const bus = this.#bus
    const services = SERVICES.map((service) => ({
      method: listAgentsOf(service),
      live: bus.replicas(service),
    }))
    this.#discovery ??= sleep(DISCOVERY_MS)
    await this.#discovery
    const timeout = sleep(ANSWER_MS, undefined, { ref: false })
    const asking = services.flatMap(({ method, live }) =>
      live.members.map(async ({ address }) => {
        const agents = await Promise.race([
          bus.call(address, method, {}).result.catch(() => undefined),
          timeout,
        ])
        return agents && { address, agents }
      }),
    )
    const replicas = (await Promise.all(asking)).filter((answer) => answer !== undefined)
    return { replicas, complete: replicas.length > 0 && replicas.length === asking.length }
  }
}
