import type { Agent, StoredAgentRef } from '@drover/contracts/agent'
import type { AgentSummary } from '@drover/contracts/fleet'
import type { AgentChoice, SessionInfo } from '@drover/contracts/sessions'
import type { Scope } from '@drover/kernel/scope'

declare module '@deepseek-ai/cordis' {
  interface Context {
    /** The configured agents. Available in every service. */
    roster: AgentRoster
    /**
     * In an agent's own plugin, the session that it is mounted for. Undefined in other plugins, and
     * when a service mounts the plugin only to see what it registers. Needs no `inject`.
     */
    session?: SessionInfo
  }
}

/** Who wants to use an agent: a tenant's name, or a caller that may be limited to some agents. */
export type AgentUser = string | { tenant: string; agents?: readonly string[] }

/** The agents. One that a user may not use is treated as if it did not exist. */
export interface AgentRoster {
  /** The operator's agents that `user` may use. Without a user, all that this replica has. */
  list(user?: AgentUser): Agent[]
  /**
   * One of the operator's agents. Throws AGENT_NOT_FOUND if this replica does not have it, or `user`
   * may not use it.
   */
  get(name: string, user?: AgentUser): Agent
  /** All that `user` may name: the operator's agents, and then its tenant's stored ones. */
  available(user: AgentUser): Promise<AgentSummary[]>
  /**
   * The agent of a new session that names `ref`, which is `name` or `name@2`. It checks no rights,
   * and returns an unknown name unchanged: `require` refuses it.
   */
  choose(ref: string, tenant: string): Promise<AgentChoice>
  /**
   * Throws AGENT_NOT_FOUND unless `user` may use the agent, given as a name or as a session. It
   * accepts one that only another replica has, as happens during a rollout. It returns a promise
   * only if it has to look further than this replica's rows.
   */
  require(agent: string | AgentChoice, user: AgentUser): Promise<void> | undefined
  /**
   * Mounts the plugins of one of the operator's agents for a session. Concurrent users share them,
   * and the last `release` unloads them.
   */
  engage(name: string, session?: SessionInfo): Promise<Engagement>
  /** Sets where stored agents come from. Returns a function that unsets it. */
  useSource(source: AgentSource): () => void
}

/**
 * Tenants' own agents, each of which extends one of the operator's. Every service needs the same
 * source. `versionOf` and `derive` run several times in each step, so they should use a cache.
 */
export interface AgentSource {
  list(tenant: string): Promise<AgentSummary[]>
  /** The reference that a new session keeps. Undefined if there is no such agent or version. */
  find(tenant: string, name: string, version?: number): Promise<StoredAgentRef | undefined>
  /** The version that the session runs now. Undefined if the agent has been deleted. */
  versionOf(tenant: string, ref: StoredAgentRef): Promise<number | undefined>
  /** One version of an agent, with no right that `base` lacks. */
  derive(tenant: string, name: string, version: number, base: Agent): Promise<Agent>
}

/** An agent whose plugins are mounted for one session in this service. */
export interface Engagement {
  /**
   * The agent's config or, if the session runs a stored agent that extends it, that agent's. In a
   * child session, it is limited to the rights of its ancestors.
   */
  agent: Agent
  /** Undefined if the agent has no plugins of its own in this service. */
  scope?: Scope
  /** Call this exactly once, when the agent is no longer needed. */
  release(): void
}
