import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@drover/contracts/agent'
import { DroverError } from '@drover/contracts/errors'
import type { SessionInfo } from '@drover/contracts/sessions'
import type { LoadedRow } from '@drover/kernel/load'
import { openScope, type Scope } from '@drover/kernel/scope'
import { confine } from './lineage.ts'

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

/** The agents that the tree defines, and the scopes of the sessions that this service is working on. */
export class AgentRoster {
  readonly #root: Context
  readonly #agents = new Map<string, { agent: Agent; plugins: readonly LoadedRow[] }>()
  readonly #scopes = new Map<string, { scope: Promise<Scope>; users: number }>()

  constructor(root: Context) {
    this.#root = root
  }

  add(agent: Agent, plugins: readonly LoadedRow[]): () => void {
    this.#agents.set(agent.name, { agent, plugins })
    return () => this.#agents.delete(agent.name)
  }

  list(tenant?: string): Agent[] {
    return [...this.#agents.values()].map(({ agent }) => agent).filter((agent) => mayUse(agent, tenant))
  }

  has(name: string): boolean {
    return this.#agents.has(name)
  }

  /** An agent that is closed to the tenant does not exist for it. */
  get(name: string, tenant?: string): Agent {
    const agent = this.#agents.get(name)?.agent
    if (agent && mayUse(agent, tenant)) return agent
    const known = this.list(tenant).map((other) => other.name)
    throw new DroverError('AGENT_NOT_FOUND', `there is no agent "${name}". The agents are: ${known.join(', ')}`)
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
    const shared = this.#scopes.get(key) ?? { scope: openScope(this.#root, plugins, { session }), users: 0 }
    this.#scopes.set(key, shared)
    shared.users++
    const release = (): void => {
      if (--shared.users > 0) return
      this.#scopes.delete(key)
      shared.scope.then((scope) => scope.dispose()).catch(() => {})
    }
    try {
      return { agent, scope: await shared.scope, release }
    } catch (error) {
      release()
      throw error
    }
  }
}

function mayUse({ tenants }: Agent, tenant: string | undefined): boolean {
  return !tenants || tenant === undefined || tenants.includes(tenant)
}

export function apply(ctx: Context): void {
  ctx.root.session = undefined
  ctx.provide('roster', new AgentRoster(ctx.root))
}
