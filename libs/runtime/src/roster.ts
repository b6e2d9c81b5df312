import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@drover/contracts/agent'
import { DroverError } from '@drover/contracts/errors'
import { type AgentListing, listAgentsOf } from '@drover/contracts/replica-agents'
import type { SessionInfo } from '@drover/contracts/sessions'
import type { Address } from '@drover/contracts/subjects'
import { upTo } from '@drover/kernel/cache'
import type { LoadedRow } from '@drover/kernel/load'
import { openScope, type Scope } from '@drover/kernel/scope'
import type { AgentRoster, AgentUser, Engagement } from '@drover/plugin'
import { LRUCache } from 'lru-cache'
import { confine } from './lineage.ts'
import { ReplicaAgents } from './replica-agents.ts'

/**
 * An agent counts as removed once no replica has had it for this long. Until then, the only replica
 * that has it may be restarting.
 */
const REMOVED_AFTER_MS = 5000

/**
 * Implements `ctx.roster`, and holds the scopes of the sessions that this service is working on.
 */
export class Roster implements AgentRoster {
  readonly #root: Context
  readonly #agents = new Map<string, { agent: Agent; plugins: readonly LoadedRow[] }>()
  readonly #scopes = new Map<string, { scope: Promise<Scope>; users: number }>()
  readonly #replicas: ReplicaAgents
  /** For each agent that no replica has, when that was first noticed. */
  readonly #missingSince = new LRUCache<string, number>(upTo(1000))

  constructor(root: Context, replicas: ReplicaAgents) {
    this.#root = root
    this.#replicas = replicas
  }

  add(agent: Agent, plugins: readonly LoadedRow[]): () => void {
    this.#agents.set(agent.name, { agent, plugins })
    return () => this.#agents.delete(agent.name)
  }

  list(user?: AgentUser): Agent[] {
    return [...this.#agents.values()]
      .map(({ agent }) => agent)
      .filter((agent) => mayUse(agent, user))
  }

  has(name: string): boolean {
    return this.#agents.has(name)
  }

  /** The first agent that this replica is missing, among the session's agent and its ancestors. */
  lacks(session: SessionInfo): string | undefined {
    return lineageOf(session).find((name) => !this.has(name))
  }

  get(name: string, user?: AgentUser): Agent {
    const agent = this.#agents.get(name)?.agent
    if (agent && mayUse(agent, user)) return agent
    throw this.#notFound(name, user)
  }

  require(name: string, user: AgentUser): Promise<void> | undefined {
    if (this.has(name) || !mayUse({ name }, user)) return void this.get(name, user)
    return this.#replicas.survey().then(({ replicas }) => {
      const exists = replicas.some(({ agents }) =>
        agents.some((agent) => agent.name === name && mayUse(agent, user)),
      )
      if (!exists) throw this.#notFound(name, user)
    })
  }

  /**
   * The live replicas, of any service, that have the session's agent and all its ancestors. Throws
   * AGENT_NOT_FOUND if one of those agents has been removed.
   */
  async locate(session: SessionInfo): Promise<Address[]> {
    const { replicas, complete } = await this.#replicas.survey()
    let able = replicas
    for (const name of lineageOf(session)) {
      const having = replicas.filter(({ agents }) => agents.some((agent) => agent.name === name))
      const since = this.#missingSince.get(name) ?? Date.now()
      if (having.length > 0 || !complete) this.#missingSince.delete(name)
      else if (Date.now() - since < REMOVED_AFTER_MS) this.#missingSince.set(name, since)
      else throw this.#notFound(name)
      able = able.filter((replica) => having.includes(replica))
    }
    return able.map(({ address }) => address)
  }

  async engage(name: string, session?: SessionInfo): Promise<Engagement> {
    const parent = session?.parent
    const agent = parent
      ? confine(
          this.get(name),
          parent.agents.map((ancestor) => this.get(ancestor)),
          parent.sandbox,
        )
      : this.get(name)
    const plugins = this.#agents.get(name)?.plugins ?? []
    if (plugins.length === 0) return { agent, release() {} }
    const key = `${name} ${session?.uid}`
    const shared = this.#scopes.get(key) ?? {
      scope: openScope(this.#root, plugins, { session }),
      users: 0,
    }
    this.#scopes.set(key, shared)
    shared.users++
    const release = (): void => {
      if (--shared.users > 0) return
      this.#scopes.delete(key)
      // If the scope failed to open, `engage` has already thrown that error.
      shared.scope
        .then(
          (scope) => scope.dispose(),
          () => {},
        )
        .catch((err: unknown) =>
          this.#root.log.error({ err, agent: name }, "an agent's plugins could not be unmounted"),
        )
    }
    try {
      return { agent, scope: await shared.scope, release }
    } catch (error) {
      release()
      throw error
    }
  }

  /** The message lists only the agents that `user` may use, and none if there is no user. */
  #notFound(name: string, user?: AgentUser): DroverError {
    const known = user === undefined ? [] : this.list(user).map((agent) => agent.name)
    const hint = known.length > 0 ? `. The agents are: ${known.join(', ')}` : ''
    return new DroverError('AGENT_NOT_FOUND', `there is no agent "${name}"${hint}`)
  }
}

function lineageOf({ agent, parent }: SessionInfo): string[] {
  return [agent, ...(parent?.agents ?? [])]
}

function mayUse({ name, tenants }: AgentListing, user: AgentUser | undefined): boolean {
  if (user === undefined) return true
  const { tenant, agents } = typeof user === 'string' ? { tenant: user } : user
  return (tenants?.includes(tenant) ?? true) && (agents?.includes(name) ?? true)
}

export const inject = ['bus', 'rpc']

export function apply(ctx: Context): void {
  ctx.root.session = undefined
  const roster = new Roster(ctx.root, new ReplicaAgents(ctx.bus))
  ctx.provide('roster', roster)
  ctx.rpc.serve(listAgentsOf(ctx.host.service), () =>
    roster.list().map(({ name, tenants }) => ({ name, tenants })),
  )
}
