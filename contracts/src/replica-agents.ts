import { z } from 'zod'
import type { Agent } from './agent.ts'
import type { ServiceName } from './ids.ts'
import { type Method, method } from './rpc.ts'

/** An agent's name, the tenants that may use it, and whether they may extend it. */
export type AgentListing = Pick<Agent, 'name' | 'tenants' | 'extendable'>

/** Asks one replica of a service which agents its configuration defines. */
export function listAgentsOf(service: ServiceName): Method<object, AgentListing[]> {
  return method<AgentListing[]>()(service, 'agents.list', z.object({}))
}
