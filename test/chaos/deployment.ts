import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { SERVICES, type ServiceName } from '@drover/contracts/ids'
import { obey } from '../fixture/model.ts'
import { startNatsCluster } from '../fixture/nats.ts'
import { TcpProxy } from '../fixture/proxy.ts'
import { ReplicatedServers } from '../fixture/replicated.ts'
import { startS3 } from '../fixture/s3.ts'
import type { Server } from '../fixture/servers.ts'
import { APART, type Replica, type Stack, startStack, TEST_TOOLS } from '../fixture/stack.ts'

export const UNSAFE = ['effect', 'parallel_effect']
export const TOOLS = ['echo', 'idempotent_effect', ...UNSAFE]

/**
 * A tool lingers after its effect, which is when a fault hurts most. The agent `coder` goes without
 * this listener, since its commands could then no longer be run again.
 */
const LINGER = `
import { setTimeout as sleep } from 'node:timers/promises'
export const service = 'tool-executor'
export function apply(ctx) {
  ctx.on('tools/execute', async (call, next) => {
    const output = await next()
    await sleep(Math.random() ** 4 * 400)
    return output
  })
}`

/** The place of one process, which its replacements take in turn. It has connections of its own to break. */
export interface Seat {
  replica: Replica
  /** Its way to each NATS node and, for a store, to PostgreSQL. */
  nats: TcpProxy[]
  postgres?: TcpProxy
  /** Its way to the object store, and its private disk, if it handles files. */
  objects?: TcpProxy
  disk: string
  env: Record<string, string>
}

export interface Deployment {
  stack: Stack
  servers: ReplicatedServers
  seats: Seat[]
  /** One server, or the three nodes of a cluster. */
  nats: Server[]
  natsUrl: string
  stop(): Promise<void>
}

async function startSeat(
  stack: Stack,
  services: readonly ServiceName[],
  nodes: Server[],
  database: string,
  s3: string,
): Promise<Seat> {
  const nats = await Promise.all(nodes.map(({ url }) => TcpProxy.start(url)))
  const postgres = services.includes('session-store') ? await TcpProxy.start(database) : undefined
  const handlesFiles = services.includes('api') || services.includes('tool-executor')
  const objects = handlesFiles ? await TcpProxy.start(s3) : undefined
  const disk = mkdtempSync(join(stack.dir, 'disk-'))
  const env = {
    DROVER_WORKSPACES: disk,
    ...(objects && { AWS_ENDPOINT_URL: objects.url }),
    DROVER_NATS_URL: nats.map(({ url }) => url).join(),
    ...(postgres && { DROVER_DATABASE_URL: postgres.url }),
  }
  return { replica: await stack.spawn(services, env), nats, postgres, objects, disk, env }
}

/** Two replicas of every service. With `together`, they are two processes instead of ten. */
export async function deploy({
  cluster = false,
  together = false,
  patch = [] as object[],
}): Promise<Deployment> {
  const dir = mkdtempSync(join(tmpdir(), 'drover-cluster-'))
  // A client that was told the nodes' own addresses would go round its proxies.
  const [servers, s3, nodes] = await Promise.all([
    ReplicatedServers.start(),
    startS3(),
    cluster ? startNatsCluster(dir, ['--no_advertise']) : undefined,
  ])
  if (nodes) await servers.nats.stop()
  const nats = nodes ?? [servers.nats]
  const natsUrl = nats.map(({ url }) => url).join()
  const agent = (id: string, ask: string[]) => ({
    id,
    name: 'drover-harness/agent',
    config: { tools: { allow: [...TOOLS, 'sleep'], ask }, plugins: [{ name: './linger.mjs' }] },
  })
  const stack: Stack = await startStack({
    servers,
    processes: [],
    env: s3.env,
    files: { 'linger.mjs': LINGER },
    patch: [
      TEST_TOOLS,
      {
        insert: [
          { id: 'coder', name: 'drover-harness/agent', config: { tools: { allow: ['bash'] } } },
          agent('busy', []),
          agent('careful', ['effect']),
        ],
      },
      { id: 'schedule-store', config: { history: 1_000_000 } },
      ...patch,
    ],
    async script(request) {
      stack.model.requests.length = 0
      const reply = await obey(request)
      return {
        text: 'Working.',
        ...(typeof reply === 'string' ? { text: reply } : reply),
        hold: sleep(Math.random() ** 4 * 400),
      }
    },
  })
  const processes = together ? [SERVICES, SERVICES] : [...APART, ...APART]
  const seats = await Promise.all(
    processes.map((services) => startSeat(stack, services, nats, servers.address.url, s3.url)),
  )
  async function stop() {
    await Promise.all([stack.stop(), s3.stop(), ...nats.map((node) => node.stop())])
    for (const seat of seats)
      for (const proxy of [...seat.nats, seat.postgres, seat.objects]) proxy?.stop()
    rmSync(dir, { recursive: true, force: true })
  }
  try {
    await Promise.all(seats.map(({ replica }) => replica.ready()))
  } catch (error) {
    await stop()
    throw error
  }
  return { stack, servers, seats, nats, natsUrl, stop }
}
