import type { Agent } from '@drover/contracts/agent'
import type { SessionInfo } from '@drover/contracts/sessions'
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

/** The configured agents. An agent that a user may not use is treated as if it did not exist. */
export interface AgentRoster {
  /** The agents that `user` may use. Without a user, all of this replica's agents. */
  list(user?: AgentUser): Agent[]
  /** Throws AGENT_NOT_FOUND if this replica does not have the agent, or `user` may not use it. */
  get(name: string, user?: AgentUser): Agent
  /**
   * Throws as `get` does, but also accepts an agent that only another replica has, as happens
   * during a rollout. It returns a promise only if it has to ask the other replicas.
   */
  require(name: string, user: AgentUser): Promise<void> | undefined
  /**
   * Mounts the agent's own plugins for a session. Concurrent users share them, and the last
   * `release` unloads them.
   */
  engage(name: string, session?: SessionInfo): Promise<Engagement>
}

/** An agent whose plugins are mounted for one session in this service. */
export interface Engagement {
  /** The agent's config. In a child session, it is limited to the rights of its ancestors. */
  agent: Agent
  /** Undefined if the agent has no plugins of its own in this service. */
  scope?: Scope
  /** Call this exactly once, when the agent is no longer needed. */
  release(): void
}
