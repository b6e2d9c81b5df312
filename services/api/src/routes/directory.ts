import type { Context } from '@deepseek-ai/cordis'
import { DroverError } from '@drover/contracts/errors'
import {
  type Activity,
  AgentSummary,
  Fleet,
  GetActivity,
  GetQueueDepths,
  Me,
} from '@drover/contracts/fleet'
import { listOf } from '@drover/contracts/http'
import { DEFAULT_TENANT, SERVICES } from '@drover/contracts/ids'
import type {} from '@drover/plugin/http'
import { agentsFor } from '@drover/runtime/access'

export const inject = ['http', 'bus', 'store', 'roster']

function merge(histories: Activity[][]): Activity[] {
  const sum = (buckets: Activity[], key: keyof Activity): number =>
    buckets.reduce((total, bucket) => total + bucket[key], 0)
  return [...Map.groupBy(histories.flat(), ({ at }) => at)]
    .map(([at, all]) => ({
      at,
      steps: sum(all, 'steps'),
      stepMs: sum(all, 'stepMs'),
      tokens: sum(all, 'tokens'),
      cost: sum(all, 'cost'),
      unpriced: sum(all, 'unpriced'),
    }))
    .sort((a, b) => a.at - b.at)
}

/** What a client asks first: who it is, which agents it may use and, for the operator, what is running. */
export function apply({ http: { app }, bus, store, roster, host }: Context): void {
  const rosters = SERVICES.map((service) => ({ service, roster: bus.replicas(service) }))

  app.get(
    '/v1/me',
    { schema: { summary: 'Say whom the key stands for', response: { 200: Me } } },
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
    async ({ identity }) => ({
      items: agentsFor(roster, identity).map(({ name, description, model }) => ({
        name,
        description,
        model,
      })),
      next: null,
    }),
  )

  const schema = {
    summary: 'Show the replicas, queues, recent activity and plugin tree',
    response: { 200: Fleet },
  }
  app.get('/v1/fleet', { config: { scope: 'admin' }, schema }, async ({ identity }) => {
    if (identity.tenant !== DEFAULT_TENANT)
      throw new DroverError(
        'FORBIDDEN',
        `the fleet serves every tenant, so only an admin of "${DEFAULT_TENANT}" may see it`,
      )
    const stores = bus.replicas('session-store').members
    const [queues, ...histories] = await Promise.all([
      store.ask(undefined, GetQueueDepths, {}),
      ...stores.map(({ address }) =>
        bus.call(address, GetActivity, {}).result.catch((): Activity[] => []),
      ),
    ])
    return {
      replicas: rosters.flatMap(({ service, roster }) =>
        roster.members.map(({ address, startedAt }) => ({ service, address, startedAt })),
      ),
      queues,
      activity: merge(histories),
      // No config: it may hold secrets.
      tree: host.tree.rows.map(({ id, name, layer, disabled = false }) => ({
        id,
        name,
        layer,
        disabled,
      })),
    }
  })
}
