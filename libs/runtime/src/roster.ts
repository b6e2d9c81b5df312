import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@drover/contracts/agent'
import { DroverError } from '@drover/contracts/errors'
import { type AgentListing, listAgentsOf } from '@drover/contracts/replica-agents'
import type { SessionInfo } from '@drover/contracts/sessions'
import type { Address } from '@drover/contracts/subjects'
import { upTo } from '@drover/kernel/cache'
import type { LoadedRow } from '@drover/kernel/load'
import { openScope, type Scope } from '@drover/kernel/scope'
import { LRUCache } from 'lru-cache'
import { confine } from './lineage.ts'
import { ReplicaAgents } from './replica-agents.ts'
import { serve } from './serve.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    roster: AgentRoster
    /** In an agent's own plugins, the session that they are mounted for. Unset when a service mounts them to see what they register. */
    session?: SessionInfo
  }
}

/** An agent at work on one session in this service. */
export interface Engagement {
  /** A subagent's is confined by its ancestors. */
  agent: Agent
  /** Undefined if the agent has no plugins of its own here. */
  scope?: Scope
  release(): void
}

/** An agent that no replica has had for this long was removed. Until then, the only one that has it may be restarting. */
const REMOVED_AFTER_MS = 5000

/** The agents that the tree defines, and the scopes of the sessions that this service is working on. */
export class AgentRoster {
  readonly #root: Context
  readonly #agents = new Map<string, { agent: Agent; plugins: readonly LoadedRow[] }>()
  readonly #scopes = new Map<string, { scope: Promise<Scope>; users: number }>()
  readonly #replicas: ReplicaAgents
  /** When an agent was first found on no replica. */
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

  /** The first of the session's agent and its ancestors that this replica does not have. */
  lacks(session: SessionInfo): string | undefined {
    return lineageOf(session).find((name) => !this.has(name))
  }

  /** An agent that is closed to the tenant does not exist for it. */
  get(name: string, user?: AgentUser): Agent {
    const agent = this.#agents.get(name)?.agent
    if (agent && mayUse(agent, user)) return agent
    throw this.#notFound(name, user)
  }

  /** Throws as `get` does, unless another live replica has the agent. It returns a promise only if it has to ask. */
  require(name: string, user: AgentUser): Promise<void> | undefined {
    if (this.has(name) || !mayUse({ name }, user)) return void this.get(name, user)
    return this.#replicas.survey().then(({ replicas }) => {
      const exists = replicas.some(({ agents }) =>
        agents.some((agent) => agent.name === name && mayUse(agent, user)),
      )
      if (!exists) throw this.#notFound(name, user)
    })
  }

  /** The live replicas, of any service, that have the session's agent and its ancestors. Throws once one of those was removed. */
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

  /** Mounts the agent's plugins for the session. Work that overlaps shares the scope; the last release disposes of it. */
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
      // A failure to open the scope was thrown to those who engaged it.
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

  /** It lists agents only for a known tenant, and only that tenant's. */
  #notFound(name: string, user?: AgentUser): DroverError {
    const known = user === undefined ? [] : this.list(user).map((agent) => agent.name)
    const hint = known.length > 0 ? `. The agents are: ${known.join(', ')}` : ''
    return new DroverError('AGENT_NOT_FOUND', `there is no agent "${name}"${hint}`)
  }
}

function lineageOf({ agent, parent }: SessionInfo): string[] {
  return [agent, ...(parent?.agents ?? [])]
}

type AgentUser = string | { tenant: string; agents?: readonly string[] }

function mayUse({ name, tenants }: AgentListing, user: AgentUser | undefined): boolean {
  if (user === undefined) return true
  const { tenant, agents } = typeof user === 'string' ? { tenant: user } : user
  return (tenants?.includes(tenant) ?? true) && (agents?.includes(name) ?? true)
}

export const inject = ['bus']

export function apply(ctx: Context): void {
  ctx.root.session = undefined
  const roster = new AgentRoster(ctx.root, new ReplicaAgents(ctx.bus))
  ctx.provide('roster', roster)
  serve(ctx, listAgentsOf(ctx.host.service), () =>
    roster.list().map(({ name, tenants }) => ({ name, tenants })),
  )
}
