import type { AgentChange, AgentVersion } from '@drover/client'
import type { AgentSummary } from '@drover/contracts/fleet'
import type { UseQueryResult } from '@tanstack/react-query'
import { useApi } from '../shell/api.ts'
import { useSigned } from '../shell/signed.ts'

/** One of the tenant's own agents. */
export type StoredAgent = AgentSummary & { version: number }

export const isStored = (agent: AgentSummary): agent is StoredAgent => agent.version !== undefined

export function useAgents(): UseQueryResult<AgentSummary[]> {
  return useApi(['agents'], (drover, request) => drover.agents(request), { poll: true })
}

/** The keys hold the polled summary, so these are read again when someone else changes the agent. */
export function useVersions({ name, version }: StoredAgent): UseQueryResult<AgentVersion[]> {
  return useApi(
    ['agent-versions', name, version],
    (drover, request) => drover.agent(name).versions(request),
    { keepPrevious: true },
  )
}

export function useHistory(agent: StoredAgent): UseQueryResult<AgentChange[]> {
  return useApi(
    ['agent-changes', agent],
    (drover, request) => drover.agent(agent.name).changes(request),
    { keepPrevious: true },
  )
}

/** An end user can list and run agents, and nothing more. */
export function useAgentRights(): { mayInspect: boolean; mayChange: boolean; mayRun: boolean } {
  const { seesWholeTenant: mayInspect, can } = useSigned()
  return { mayInspect, mayChange: mayInspect && can('agents'), mayRun: can('run') }
}

export const tryLink = (agent: string): string => `/?agent=${agent}`
export const evalLink = (agent: string): string =>
  `/evals/new?agent=${agent}&by=${agent.split('@')[0]}`
