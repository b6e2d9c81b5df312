import type { Caller } from '@drover/contracts/store'
import type { AgentRoster } from '@drover/plugin'

export { workspaceNamespace as namespaceOf } from '@drover/plugin'

type User = Pick<Caller, 'tenant' | 'agents'>
export const agentsFor = (roster: AgentRoster, user: User) => roster.list(user)
export const agentFor = (roster: AgentRoster, user: User, name: string) => roster.get(name, user)
export const requireAgent = (roster: AgentRoster, user: User, name: string) =>
  roster.require(name, user)
