import { z } from 'zod'
import type { Agent } from './agent.ts'
import type { ServiceName } from './ids.ts'
import { type Method, method } from './rpc.ts'

/** An agent's name, and the tenants that may use it. */
export type AgentListing = Pick<Agent, 'name' | 'tenants'>

/** Asks one replica of a service which agents its configuration defines. */
export function listAgentsOf(service: ServiceName): Method<object, AgentListing[]> {
  return method<AgentListing[]>()(service, 'agents.list', z.object({}))
}
