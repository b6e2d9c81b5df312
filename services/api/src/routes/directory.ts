import { AgentSummary, Me } from '@drover/contracts/fleet'
import { listOf } from '@drover/contracts/http'
import type { Context } from '@drover/plugin'
import { addFleetRoute } from './fleet.ts'

export const inject = ['http', 'bus', 'store', 'roster']

/** Tells a client who it is and which agents it may use, and tells the operator what is running. */
export function apply(ctx: Context): void {
  const {
    http: { app },
    roster,
  } = ctx

  app.get(
    '/v1/me',
    { schema: { summary: "Get the caller's tenant, principal and scopes", response: { 200: Me } } },
    async ({ identity: { tenant, principal, scopes, owner } }) => ({
      tenant,
      principal,
      scopes,
      owner,
    }),
  )

  app.get(
    '/v1/agents',
    {
      schema: {
        summary: 'List the agents that the caller may use',
        response: { 200: listOf(AgentSummary) },
      },
    },
    async ({ identity }) => ({ items: await roster.available(identity), next: null }),
  )

  addFleetRoute(ctx)
}
