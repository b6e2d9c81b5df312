import { hasCode } from '@drover/contracts/errors'
import type { AgentDefinition } from '@drover/contracts/stored-agents'
import { ResolveRoute } from '@drover/contracts/work'
import type { Agent, Context } from '@drover/plugin'
import { mayUseModel } from './narrow.ts'

/** The model that a base uses. A gateway is asked only if the definition depends on the answer. */
export async function routeOfBase(
  { host, rpc }: Context,
  base: Agent,
  { model, fallbacks = [] }: AgentDefinition,
): Promise<string | undefined> {
  const known = base.model ?? (host.env.DROVER_MODEL || undefined)
  if (known || [model, ...fallbacks].every((own) => !own || mayUseModel(base, known, own)))
    return known
  try {
    const route = await rpc.call(ResolveRoute, {})
    return `${route.provider}/${route.model}`
  } catch (error) {
    // The deployment has no default model.
    if (hasCode(error, 'INVALID_CONFIG')) return undefined
    throw error
  }
}
