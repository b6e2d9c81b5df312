import { DroverError } from '@drover/contracts/errors'
import { type Activity, Fleet, GetActivity, GetQueueDepths } from '@drover/contracts/fleet'
import { DEFAULT_TENANT, SERVICES } from '@drover/contracts/ids'
import type { Context } from '@drover/plugin'
import type {} from '@drover/plugin/http'
import type {} from '@drover/runtime/bus'

/** Adds up the activity of all store replicas, interval by interval. */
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

/** Adds the route behind the console's fleet page. */
export function addFleetRoute({ http: { app }, bus, store, host }: Context): void {
  const rosters = SERVICES.map((service) => ({ service, roster: bus.replicas(service) }))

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
      // A row's config is left out, because it may hold secrets.
      tree: host.tree.rows.map(({ id, name, layer, disabled = false }) => ({
        id,
        name,
        layer,
        disabled,
      })),
    }
  })
}
