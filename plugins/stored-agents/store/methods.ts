import { setTimeout as sleep } from 'node:timers/promises'
import { SERVICES } from '@drover/contracts/ids'
import {
  agentsChanged,
  DeleteAgent,
  GetDefinition,
  ListChanges,
  ListVersions,
  PublishAgent,
  SetTraffic,
  SyncAgents,
} from '@drover/contracts/stored-agents'
import type { Context } from '@drover/plugin'
import { FRESH_MS } from '../freshness.ts'
import { changedSince, definitionOf, listChanges, listVersions } from './reads.ts'
import { type AgentTables, MIGRATIONS } from './tables.ts'
import { publish, remove, setTraffic } from './writes.ts'

/** How long replicas have to announce themselves, when this store first needs to know them. */
const DISCOVERY_MS = 200

export const inject = ['rpc', 'database']

/** Stores the agents. A change is answered once every replica acts on it. */
export async function apply(ctx: Context): Promise<void> {
  const { rpc } = ctx
  const db = await ctx.database.migrate<AgentTables>('stored-agents', MIGRATIONS)
  let discovery: Promise<void> | undefined

  /** A replica that does not answer is waited for until it no longer trusts its cache. */
  async function announce(tenant: string): Promise<void> {
    const expiry = sleep(FRESH_MS, undefined, { ref: false })
    const services = SERVICES.map((service) => ({ service, replicas: rpc.replicas(service) }))
    discovery ??= sleep(DISCOVERY_MS)
    await discovery
    const answers = services.flatMap(({ service, replicas }) =>
      replicas.members.map(({ address: to }) =>
        rpc.call(agentsChanged(service), { tenant }, { to }).catch(() => expiry),
      ),
    )
    await Promise.race([Promise.all(answers), expiry])
  }

  rpc.serve(PublishAgent, async (request) => {
    const { name, version } = await publish(db, request)
    await announce(request.tenant)
    return { name, version }
  })
  rpc.serve(SetTraffic, (request) => setTraffic(db, request).then(() => announce(request.tenant)))
  rpc.serve(DeleteAgent, (request) => remove(db, request).then(() => announce(request.tenant)))

  rpc.serve(ListVersions, (query) => listVersions(db, query))
  rpc.serve(ListChanges, (query) => listChanges(db, query))
  rpc.serve(SyncAgents, ({ known }) => changedSince(db, known))
  rpc.serve(GetDefinition, ({ version, ...agent }) => definitionOf(db, agent, version))
}
