import { setTimeout as sleep } from 'node:timers/promises'
import { DroverError, hasCode } from '@drover/contracts/errors'
import { Fleet, GetBacklog } from '@drover/contracts/fleet'
import { DEFAULT_TENANT, SERVICES } from '@drover/contracts/ids'
import type { Context } from '@drover/plugin'
import type {} from '@drover/plugin/http'
import type {} from '@drover/runtime/bus'

/** How long the route waits for a store. It must answer even when none does. */
const STORE_MS = 5000
const PROBE_MS = 500

/** Adds the route behind the console's fleet page. */
export function addFleetRoute({ http: { app }, bus, host }: Context): void {
  const rosters = SERVICES.map((service) => ({ service, roster: bus.replicas(service) }))

  async function liveReplicas(): Promise<Fleet['replicas']> {
    const heard = rosters.flatMap(({ service, roster }) =>
      roster.all.map((presence) => ({ service, ...presence })),
    )
    // A killed replica stays on its roster for a few seconds. NATS knows at once that it is gone.
    const states = await Promise.all(heard.map(({ address }) => bus.probe(address, PROBE_MS)))
    return heard.flatMap(({ leaving, problems = [], ...replica }, index) => {
      if (states[index] === 'absent') return []
      const isUnexplained = leaving && problems.length === 0
      return { ...replica, problems: isUnexplained ? ['it accepts no work'] : problems }
    })
  }

  /** Undefined if no store answers. */
  function readBacklog() {
    const asked = bus.ask(GetBacklog, {}, { retryForMs: PROBE_MS }).catch((error: unknown) => {
      if (hasCode(error, 'UNAVAILABLE')) return undefined
      throw error
    })
    return Promise.race([asked, sleep(STORE_MS, undefined, { ref: false })])
  }

  const schema = {
    summary: 'Show the replicas, what turns wait for, the queues and the plugin tree',
    response: { 200: Fleet },
  }
  app.get('/v1/fleet', { config: { scope: 'admin' }, schema }, async ({ identity }) => {
    if (identity.tenant !== DEFAULT_TENANT)
      throw new DroverError(
        'FORBIDDEN',
        `the fleet serves every tenant, so only an admin of "${DEFAULT_TENANT}" may see it`,
      )
    const [replicas, backlog] = await Promise.all([liveReplicas(), readBacklog()])
    return {
      replicas,
      queues: backlog?.queues ?? [],
      waiting: backlog?.waiting ?? null,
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
