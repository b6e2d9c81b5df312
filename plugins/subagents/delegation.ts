import type { AgentSummary } from '@drover/contracts/fleet'
import { agentNameOf, type SessionInfo } from '@drover/contracts/sessions'
import { MAX_SUBAGENT_DEPTH } from '@drover/contracts/subagents'
import type { AgentRoster } from '@drover/plugin'

/** Whether the session is within the depth limit for starting a subagent. */
export function mayDelegate({ parent }: SessionInfo): boolean {
  return (parent?.agents.length ?? 0) < MAX_SUBAGENT_DEPTH
}

/** The other agents that a session can delegate to: those that have a description. */
export async function specialists(
  roster: AgentRoster,
  session: SessionInfo,
): Promise<AgentSummary[]> {
  const agents = await roster.available(session.tenant)
  return agents.filter(({ name, description }) => description && name !== agentNameOf(session))
}
