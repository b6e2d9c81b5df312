import type { StoredAgentRef } from '@drover/contracts/agent'
import type { AgentSummary } from '@drover/contracts/fleet'
import {
  type AgentDefinition,
  type AgentEntry,
  agentsChanged,
  GetDefinition,
} from '@drover/contracts/stored-agents'
import { type Agent, type AgentSource, type Context, runPeriodically } from '@drover/plugin'
import { LRUCache } from 'lru-cache'
import { routeOfBase } from './base-route.ts'
import { Directory } from './directory.ts'
import { FRESH_MS } from './freshness.ts'
import { narrow } from './narrow.ts'
import { baseOf, currentVersion, firstVersion } from './traffic.ts'

const POLL_MS = 400
/** The loop lists agents for the prompt of every turn, also in tenants that have stored none. */
const LOOP_LISTS_MS = 60_000

interface Version {
  definition: AgentDefinition
  /** What it makes of each row that its base has had. */
  agents: WeakMap<Agent, Agent>
}

class StoredAgents implements AgentSource {
  readonly #ctx: Context
  readonly #directory: Directory
  readonly #versions: LRUCache<string, Version, { tenant: string; name: string; version: number }>

  constructor(ctx: Context, directory: Directory) {
    this.#ctx = ctx
    this.#directory = directory
    this.#versions = new LRUCache({
      maxSize: 32 * 1024 * 1024,
      sizeCalculation: ({ definition }) => 1000 + 2 * JSON.stringify(definition).length,
      ignoreFetchAbort: true,
      fetchMethod: async (_key, _stale, { context }) => ({
        definition: await ctx.rpc.call(GetDefinition, context),
        agents: new WeakMap(),
      }),
    })
  }

  async list(tenant: string): Promise<AgentSummary[]> {
    const maxAge = this.#ctx.host.service === 'agent-loop' ? LOOP_LISTS_MS : FRESH_MS
    const { agents } = await this.#directory.get(tenant, maxAge)
    return [...agents.values()].map(({ bases: _, ...summary }) => summary)
  }

  async find(tenant: string, name: string, named?: number): Promise<StoredAgentRef | undefined> {
    const entry = await this.#entry(tenant, name, named)
    if (!entry) return undefined
    if (named) return { name, extends: baseOf(entry, named), version: named }
    const draw = Math.random()
    const version = firstVersion(entry, draw)
    return { name, extends: baseOf(entry, version), version, draw }
  }

  async versionOf(tenant: string, ref: StoredAgentRef): Promise<number | undefined> {
    const entry = await this.#entry(tenant, ref.name, ref.version)
    return entry && currentVersion(entry, ref)
  }

  async derive(tenant: string, name: string, version: number, base: Agent): Promise<Agent> {
    // A database failover can lose a version, whose number is then used again.
    const { revision } = await this.#directory.get(tenant, FRESH_MS)
    const key = `${revision} ${name} ${version}`
    const { definition, agents } =
      this.#versions.get(key) ??
      (await this.#versions.forceFetch(key, { context: { tenant, name, version } }))
    let agent = agents.get(base)
    if (!agent) {
      const route = await routeOfBase(this.#ctx, base, definition)
      agent = { ...narrow(base, definition, route), stored: { name, version } }
      agents.set(base, agent)
    }
    return agent
  }

  /** Only the store can say that an agent or a version does not exist. It may be brand new. */
  async #entry(tenant: string, name: string, version = 1): Promise<AgentEntry | undefined> {
    for (const maxAge of [FRESH_MS, 0]) {
      const entry = (await this.#directory.get(tenant, maxAge)).agents.get(name)
      if (entry && entry.version >= version) return entry
    }
    return undefined
  }
}

export const inject = ['roster', 'rpc']

/** Gives this service's roster the stored agents. */
export function apply(ctx: Context): void {
  const directory = new Directory(ctx.rpc)
  ctx.effect(() => ctx.roster.useSource(new StoredAgents(ctx, directory)))
  ctx.rpc.serve(agentsChanged(ctx.host.service), ({ tenant }) => directory.changed(tenant))
  runPeriodically(ctx, POLL_MS, 'the refresh of stored agents', () => directory.poll())
}
