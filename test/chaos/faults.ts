import { strictEqual } from 'node:assert'
import { rm } from 'node:fs/promises'
import { connect } from 'node:net'
import { text } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Direction, TcpProxy } from '../fixture/proxy.ts'
import { LOCAL_SERVERS, type Server } from '../fixture/servers.ts'
import type { Deployment, Seat } from './deployment.ts'
import type { Random } from './random.ts'

export interface Fault {
  name: string
  /** What it breaks, any one of which will do. Each is broken by one fault at a time. */
  targets: readonly object[]
  /** Whether it replaces a process of Drover's. */
  restarts?: boolean
  /** Whether it loses commits, after which turns must only end. */
  lossy?: boolean
  /** Resolves once it has been undone. */
  inflict(target: any): Promise<unknown>
}

/** Every fault that this deployment can suffer. Each is aimed at a process that the deployment itself started. */
export function faultsOf(
  { stack, servers, seats, nats }: Deployment,
  random: Random,
  longestMs: number,
): Fault[] {
  const pause = (ms: number) => sleep(random.between(100, Math.min(ms, longestMs)))

  async function replace(seat: Seat, signal: NodeJS.Signals, disk: 'kept' | 'wiped' = 'kept') {
    const { services, port } = seat.replica
    const code = await seat.replica.kill(signal)
    const { output } = seat.replica
    if (disk === 'wiped') await rm(seat.disk, { recursive: true, maxRetries: 10 })
    seat.replica = await stack.spawn(services, { ...seat.env, DROVER_PORT: `${port}` })
    await seat.replica.ready()
    if (signal === 'SIGTERM' && code !== 0)
      throw new Error(`${services} exited with ${code} on SIGTERM:\n${output.slice(-2000)}`)
  }

  async function freeze({ replica }: Seat) {
    replica.signal('SIGSTOP')
    // Long enough, at times, for the others to give it up for dead.
    await pause(replica.services.includes('tool-executor') ? 15_000 : 8000)
    replica.signal('SIGCONT')
  }

  async function restart(servers: readonly Server[], ms: number, meanwhile = (_: Server) => {}) {
    await Promise.all(servers.map((server) => server.stop()))
    servers.forEach(meanwhile)
    await pause(ms)
    await Promise.all(servers.map((server) => server.start()))
  }

  /** What was held back then arrives late, or never. */
  async function silence(
    proxies: readonly TcpProxy[],
    direction: Direction,
    which: 'silence' | 'silenceOpen',
  ) {
    for (const proxy of proxies) proxy[which](direction)
    await pause(12_000)
    const drop = random.chance(0.5)
    for (const proxy of proxies) {
      if (drop) proxy.cut()
      proxy.heal()
    }
  }

  /** Each target is one process's way to the server. */
  const silences = (server: string, targets: TcpProxy[][]): Fault[] => [
    {
      name: `silent connections to ${server}`,
      targets,
      inflict: (proxies) => silence(proxies, 'both', 'silence'),
    },
    {
      name: `silent old connections to ${server}`,
      targets,
      inflict: (proxies) => silence(proxies, 'both', 'silenceOpen'),
    },
    {
      name: `one-way connections to ${server}`,
      targets,
      inflict: (proxies) => silence(proxies, random.pick(['requests', 'replies']), 'silence'),
    },
  ]

  async function replacePrimary(how: 'switchover' | 'sync' | 'async') {
    const old = servers.postgres
    await servers.replicate(how === 'async' ? 'async' : 'sync')
    if (how === 'async') await servers.lag()
    await pause(1500)
    if (how === 'switchover') await servers.switchover().then(() => pause(8000))
    else await servers.failover()
    await old.stop()
    old.wipe()
  }

  const failovers: Fault[] = [
    {
      name: 'switchover of PostgreSQL',
      targets: [servers],
      inflict: () => replacePrimary('switchover'),
    },
    {
      name: 'failover to a synchronous replica',
      targets: [servers],
      inflict: () => replacePrimary('sync'),
    },
    {
      name: 'failover to an asynchronous replica',
      targets: [servers],
      lossy: true,
      inflict: () => replacePrimary('async'),
    },
  ]

  const { redis } = servers
  const flush = async () => {
    const { hostname, port } = new URL(redis.url)
    const socket = connect(Number(port), hostname)
    socket.write('FLUSHALL\r\nQUIT\r\n')
    strictEqual(await text(socket), '+OK\r\n+OK\r\n')
  }
  const ofServices = [...Map.groupBy(seats, ({ replica }) => replica.services.join('+'))].flatMap(
    ([name, targets]): Fault[] => [
      {
        name: `SIGKILL ${name}`,
        targets,
        restarts: true,
        inflict: (seat) => replace(seat, 'SIGKILL'),
      },
      {
        name: `SIGTERM ${name}`,
        targets,
        restarts: true,
        inflict: (seat) => replace(seat, 'SIGTERM'),
      },
      { name: `SIGSTOP ${name}`, targets, inflict: freeze },
    ],
  )
  const loseNode: Fault = {
    name: 'lose a NATS node',
    targets: [nats],
    inflict: () => restart([random.pick(nats)], 10_000),
  }
  return [
    ...ofServices,
    {
      name: 'SIGKILL a worker and wipe its disk',
      targets: seats.filter(({ replica }) => replica.services.includes('tool-executor')),
      restarts: true,
      inflict: (seat) => replace(seat, 'SIGKILL', 'wiped'),
    },
    ...silences(
      'the object store',
      seats.flatMap(({ objects }) => (objects ? [[objects]] : [])),
    ),
    ...(nats.length > 1 ? [loseNode, loseNode] : []),
    { name: 'restart NATS', targets: [nats], inflict: () => restart(nats, 1500) },
    {
      name: 'wipe JetStream',
      targets: [nats],
      inflict: () => restart(nats, 500, (node) => node.wipe()),
    },
    ...silences(
      'NATS',
      seats.map((seat) => seat.nats),
    ),
    ...silences(
      'PostgreSQL',
      seats.flatMap(({ postgres }) => (postgres ? [[postgres]] : [])),
    ),
    ...(LOCAL_SERVERS ? failovers : []),
    {
      name: 'restart PostgreSQL',
      targets: [servers],
      inflict: () => restart([servers.postgres], 1500),
    },
    { name: 'restart Redis', targets: [redis], inflict: () => restart([redis], 3000) },
    { name: 'flush Redis', targets: [redis], inflict: flush },
  ]
}
