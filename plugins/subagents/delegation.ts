import type { Agent } from '@drover/contracts/agent'
import type { SessionInfo } from '@drover/contracts/sessions'
import { MAX_SUBAGENT_DEPTH } from '@drover/contracts/subagents'
import type { AgentRoster } from '@drover/plugin'

/** Whether the session is within the depth limit for starting a subagent. */
export function mayDelegate({ parent }: SessionInfo): boolean {
  return (parent?.agents.length ?? 0) < MAX_SUBAGENT_DEPTH
}

/** The other agents that a session can delegate to: those that have a description. */
export function specialists(roster: AgentRoster, { tenant, agent }: SessionInfo): Agent[] {
  return roster.list(tenant).filter(({ name, description }) => description && name !== agent)
}
