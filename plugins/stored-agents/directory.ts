import { type AgentEntry, SyncAgents } from '@drover/contracts/stored-agents'
import { type Rpc, withoutCaller } from '@drover/plugin'
import { LRUCache } from 'lru-cache'

/** A tenant whose agents have not been used for this long is no longer polled. */
const IDLE_MS = 15 * 60_000
const MAX_BYTES = 32 * 1024 * 1024

/** One tenant's agents, as the store last reported them. */
export interface Listing {
  revision: string
  agents: ReadonlyMap<string, AgentEntry>
  bytes: number
  /** When the request that last confirmed them was sent, by `performance.now()`. */
  checkedAt: number
  usedAt: number
}

/** This replica's cache of the tenants' agents. */
export class Directory {
  readonly #rpc: Rpc
  readonly #listings = new LRUCache<string, Listing>({
    maxSize: MAX_BYTES,
    sizeCalculation: ({ bytes }) => bytes,
  })
  /** The latest request for each tenant that a caller is waiting for. */
  readonly #loading = new Map<string, { since: number; listing: Promise<Listing> }>()

  constructor(rpc: Rpc) {
    this.#rpc = rpc
  }

  /** The tenant's agents as they were at most `maxAgeMs` ago. */
  async get(tenant: string, maxAgeMs: number): Promise<Listing> {
    const now = performance.now()
    const cached = this.#listings.get(tenant)
    if (cached) cached.usedAt = now
    if (cached && now - cached.checkedAt < maxAgeMs) return cached
    const pending = this.#loading.get(tenant)
    if (pending && now - pending.since < maxAgeMs) return pending.listing
    const loading = { since: now, listing: this.#sync([tenant]).then(([one]) => one as Listing) }
    this.#loading.set(tenant, loading)
    return loading.listing.finally(() => {
      if (this.#loading.get(tenant) === loading) this.#loading.delete(tenant)
    })
  }

  /** Takes in a change, if this replica has used the tenant's agents. */
  async changed(tenant: string): Promise<void> {
    if (this.#listings.has(tenant) || this.#loading.has(tenant)) await this.#sync([tenant])
  }

  /** Confirms the agents that are in use with one call, so that no step has to. */
  async poll(): Promise<void> {
    const since = performance.now() - IDLE_MS
    const inUse = [...this.#listings.entries()].flatMap(([tenant, { agents, usedAt }]) =>
      agents.size > 0 && usedAt > since ? [tenant] : [],
    )
    if (inUse.length > 0) await this.#sync(inUse)
  }

  async #sync(tenants: readonly string[]): Promise<Listing[]> {
    const checkedAt = performance.now()
    const asked = tenants.map((tenant) => ({ tenant, before: this.#listings.peek(tenant) }))
    const known = asked.map(({ tenant, before }) => ({ tenant, revision: before?.revision ?? '' }))
    const news = await withoutCaller(() => this.#rpc.call(SyncAgents, { known }))
    const changes = new Map(news.map((change) => [change.tenant, change]))
    return asked.map(({ tenant, before }) => {
      const latest = this.#listings.peek(tenant)
      // The answer to a later request has overtaken this one.
      if (latest && latest.checkedAt > checkedAt) return latest
      const change = changes.get(tenant)
      const { revision = '', agents = [] } = change ?? {}
      const content = (!change && before) || {
        revision,
        agents: new Map(agents.map((entry) => [entry.name, entry])),
        bytes: 500 + 2 * JSON.stringify(agents).length,
      }
      const listing = { ...content, checkedAt, usedAt: latest?.usedAt ?? checkedAt }
      this.#listings.set(tenant, listing)
      return listing
    })
  }
}
