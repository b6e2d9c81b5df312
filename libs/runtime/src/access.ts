import type { Agent } from '@drover/contracts/agent'
import { DroverError } from '@drover/contracts/errors'
import type { Caller } from '@drover/contracts/store'
import { derivedId } from './agents.ts'
import type { AgentRoster } from './roster.ts'

type AgentUser = Pick<Caller, 'tenant' | 'agents'>

/** The namespace of an end user's named workspaces. */
export function namespaceOf(owner: string): string {
  return derivedId(`workspaces of ${owner}`)
}

/** The agents that a caller may use. */
export function agentsFor(roster: AgentRoster, { tenant, agents }: AgentUser): Agent[] {
  return roster.list(tenant).filter(({ name }) => agents?.includes(name) ?? true)
}

/** An agent that the caller may not use does not exist for it. */
export function agentFor(roster: AgentRoster, caller: AgentUser, name: string): Agent {
  if (!caller.agents) return roster.get(name, caller.tenant)
  const usable = agentsFor(roster, caller)
  const agent = usable.find((other) => other.name === name)
  if (agent) return agent
  const known = usable.map((other) => other.name).join(', ')
  throw new DroverError('AGENT_NOT_FOUND', `there is no agent "${name}". The agents are: ${known}`)
}

/** Like `agentFor`, but an agent that only another live replica has passes too. It returns no promise if it need not ask. */
export function requireAgent(
  roster: AgentRoster,
  caller: AgentUser,
  name: string,
): Promise<void> | undefined {
  if (!caller.agents) return roster.require(name, caller.tenant)
  const check = (): undefined => void agentFor(roster, caller, name)
  return roster.has(name) || !caller.agents.includes(name)
    ? check()
    : roster.require(name, caller.tenant)?.catch(check)
}
