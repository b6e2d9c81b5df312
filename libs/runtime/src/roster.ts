import type { Context } from '@deepseek-ai/cordis'
import type { Agent, StoredAgentRef } from '@drover/contracts/agent'
import { DroverError } from '@drover/contracts/errors'
import type { AgentSummary } from '@drover/contracts/fleet'
import { AgentRef } from '@drover/contracts/ids'
import { type AgentListing, listAgentsOf } from '@drover/contracts/replica-agents'
import { type AgentChoice, agentNameOf, type SessionInfo } from '@drover/contracts/sessions'
import type { Address } from '@drover/contracts/subjects'
import { upTo } from '@drover/kernel/cache'
import type { LoadedRow } from '@drover/kernel/load'
import type { AgentRoster, AgentSource, AgentUser, Engagement } from '@drover/plugin'
import { LRUCache } from 'lru-cache'
import { AgentScopes, type Mounted } from './agent-scopes.ts'
import { confine } from './lineage.ts'
import { ReplicaAgents } from './replica-agents.ts'

/**
 * An agent counts as removed once no replica has had it for this long. Until then, the only replica
 * that has it may be restarting.
 */
const REMOVED_AFTER_MS = 5000

/** Implements `ctx.roster`. */
export class Roster implements AgentRoster {
  readonly #agents = new Map<string, { agent: Agent; plugins: readonly LoadedRow[] }>()
  readonly #scopes: AgentScopes
  readonly #replicas: ReplicaAgents
  /** For each agent that no replica has, when that was first noticed. */
  readonly #missingSince = new LRUCache<string, number>(upTo(1000))
  #source: AgentSource | undefined

  constructor(root: Context, replicas: ReplicaAgents) {
    this.#scopes = new AgentScopes(root)
    this.#replicas = replicas
  }

  add(agent: Agent, plugins: readonly LoadedRow[]): () => void {
    this.#agents.set(agent.name, { agent, plugins })
    return () => this.#agents.delete(agent.name)
  }

  useSource(source: AgentSource): () => void {
    this.#source = source
    return () => {
      if (this.#source === source) this.#source = undefined
    }
  }

  list(user?: AgentUser): Agent[] {
    return [...this.#agents.values()]
      .map(({ agent }) => agent)
      .filter((agent) => mayUse(agent, user))
  }

  async available(user: AgentUser): Promise<AgentSummary[]> {
    const tenant = tenantOf(user)
    const rows = this.list(user).map(({ name, description, model, extendable }) => ({
      name,
      description,
      model,
      extendable: extendable || undefined,
    }))
    const stored = (await this.#source?.list(tenant)) ?? []
    return [
      ...rows,
      ...stored.filter(({ name }) => isListed(name, user) && !this.#offers(name, tenant)),
    ]
  }

  has(name: string): boolean {
    return this.#agents.has(name)
  }

  /** The first row that this replica is missing, for the session's agent and its ancestors. */
  lacks(session: SessionInfo): string | undefined {
    return lineageOf(session).find((choice) => !this.#rowFor(choice, session.tenant))?.agent
  }

  get(name: string, user?: AgentUser): Agent {
    const agent = this.#agents.get(name)?.agent
    if (agent && mayUse(agent, user)) return agent
    throw notFound(name, user === undefined ? [] : this.list(user))
  }

  async choose(ref: string, tenant: string): Promise<AgentChoice> {
    if (this.#offers(ref, tenant) || !AgentRef.safeParse(ref).success) return { agent: ref }
    const [name = ref, version] = ref.split('@')
    const stored = await this.#source?.find(tenant, name, version ? Number(version) : undefined)
    return { agent: stored?.extends ?? ref, stored }
  }

  require(agent: string | AgentChoice, user: AgentUser): Promise<void> | undefined {
    const tenant = tenantOf(user)
    const choice = typeof agent === 'string' ? { agent } : agent
    if (!choice.stored && this.#offers(choice.agent, tenant) && isListed(choice.agent, user))
      return undefined
    return typeof agent === 'string'
      ? this.choose(agent, tenant).then((chosen) => this.#require(chosen, user))
      : this.#require(agent, user)
  }

  /**
   * The live replicas, of any service, that have the session's agent and all its ancestors. Throws
   * AGENT_NOT_FOUND if one of those agents has been removed.
   */
  async locate(session: SessionInfo): Promise<Address[]> {
    const { tenant } = session
    const { replicas, complete } = await this.#replicas.survey()
    let able = replicas
    for (const choice of lineageOf(session)) {
      const { agent, stored } = choice
      if (stored && this.#source) await this.versionOf(tenant, stored)
      const having = replicas.filter(({ agents }) =>
        agents.some((row) => serves(row, choice, tenant)),
      )
      const key = stored ? `${agent} ${tenant}` : agent
      const since = this.#missingSince.get(key) ?? Date.now()
      if (having.length > 0 || !complete) this.#missingSince.delete(key)
      else if (Date.now() - since < REMOVED_AFTER_MS) this.#missingSince.set(key, since)
      else throw stored ? withoutBase(stored) : notFound(agent)
      able = able.filter((replica) => having.includes(replica))
    }
    return able.map(({ address }) => address)
  }

  /** The version of a stored agent that a session runs now. Throws if the agent was deleted. */
  async versionOf(tenant: string, stored: StoredAgentRef): Promise<number> {
    const version = await this.#source?.versionOf(tenant, stored)
    if (version === undefined) throw notFound(stored.name)
    return version
  }

  async engage(name: string, session?: SessionInfo): Promise<Engagement> {
    const agent = session ? await this.configOf(name, session) : this.get(name)
    return { agent, ...(await this.mount(name, session)) }
  }

  /** Mounts an agent's plugins as `engage` does. It works after a stored agent is deleted too. */
  mount(name: string, session?: SessionInfo): Promise<Mounted> {
    const row = this.#agents.get(name)
    return row ? this.#scopes.mount(name, row.plugins, session) : Promise.reject(notFound(name))
  }

  /**
   * An agent's config in a session. With `turnVersion`, a stored agent has the prompt, model and
   * parameters of that version. Its rights are always the current ones.
   */
  async configOf(name: string, session: SessionInfo, turnVersion?: number): Promise<Agent> {
    const { tenant, parent, stored } = session
    let agent = this.get(name)
    if (stored?.extends === name) {
      agent = await this.#derive(tenant, stored)
      if (turnVersion !== undefined && turnVersion !== agent.stored?.version) {
        const started = await this.#derive(tenant, stored, turnVersion)
        const { prompt, model, fallbacks, params } = started
        agent = { ...agent, stored: started.stored, prompt, model, fallbacks, params }
      }
    }
    if (!parent) return agent
    const ancestors = parent.agents.map((ancestor) => this.get(ancestor))
    for (const ref of parent.stored ?? []) ancestors.push(await this.#derive(tenant, ref))
    return confine(agent, ancestors, parent.sandbox)
  }

  async #derive(tenant: string, stored: StoredAgentRef, version?: number): Promise<Agent> {
    const base = this.#rowFor({ agent: stored.extends, stored }, tenant)
    if (!base) throw withoutBase(stored)
    if (!this.#source) throw notFound(stored.name)
    const wanted = version ?? (await this.versionOf(tenant, stored))
    return this.#source.derive(tenant, stored.name, wanted, base)
  }

  async #require(choice: AgentChoice, user: AgentUser): Promise<void> {
    const { stored } = choice
    const [name, tenant] = [agentNameOf(choice), tenantOf(user)]
    const fits = (row: AgentListing): boolean => serves(row, choice, tenant) && mayUse(row, tenant)
    const isNamed =
      isListed(name, user) &&
      (!stored || (await this.#source?.versionOf(tenant, stored)) !== undefined)
    if (isNamed) {
      if (this.list().some(fits)) return
      const { replicas } = await this.#replicas.survey()
      if (replicas.some(({ agents }) => agents.some(fits))) return
      if (stored) throw withoutBase(stored)
    }
    throw notFound(name, await this.available(user))
  }

  /** Whether the tenant may use one of the operator's agents. That hides a stored one of its name. */
  #offers(name: string, tenant: string): boolean {
    const row = this.#agents.get(name)
    return row !== undefined && mayUse(row.agent, tenant)
  }

  #rowFor(choice: AgentChoice, tenant: string): Agent | undefined {
    const row = this.#agents.get(choice.agent)?.agent
    return row && serves(row, choice, tenant) ? row : undefined
  }
}

/** `known` must hold only agents that the caller may use. */
function notFound(name: string, known: readonly { name: string }[] = []): DroverError {
  const hint =
    known.length > 0 ? `. The agents are: ${known.map(({ name }) => name).join(', ')}` : ''
  return new DroverError('AGENT_NOT_FOUND', `there is no agent "${name}"${hint}`)
}

function withoutBase(stored: StoredAgentRef): DroverError {
  return new DroverError(
    'AGENT_NOT_FOUND',
    `the agent "${stored.name}" extends "${stored.extends}", which this tenant can no longer extend`,
  )
}

function lineageOf(session: SessionInfo): AgentChoice[] {
  const { agents = [], stored = [] } = session.parent ?? {}
  return [
    session,
    ...agents.map((agent) => ({ agent })),
    ...stored.map((ref) => ({ agent: ref.extends, stored: ref })),
  ]
}

/** Whether a row can run a session's agent. A stored agent needs one that its tenant may extend. */
function serves(row: AgentListing, { agent, stored }: AgentChoice, tenant: string): boolean {
  return row.name === agent && (!stored || (Boolean(row.extendable) && mayUse(row, tenant)))
}

function tenantOf(user: AgentUser): string {
  return typeof user === 'string' ? user : user.tenant
}

function isListed(name: string, user: AgentUser): boolean {
  return typeof user === 'string' || (user.agents?.includes(name) ?? true)
}

function mayUse({ name, tenants }: AgentListing, user: AgentUser | undefined): boolean {
  return user === undefined || ((tenants?.includes(tenantOf(user)) ?? true) && isListed(name, user))
}

export const inject = ['bus', 'rpc']

export function apply(ctx: Context): void {
  ctx.root.session = undefined
  const roster = new Roster(ctx.root, new ReplicaAgents(ctx.bus))
  ctx.provide('roster', roster)
  ctx.rpc.serve(listAgentsOf(ctx.host.service), () =>
    roster.list().map(({ name, tenants, extendable }) => ({ name, tenants, extendable })),
  )
}
