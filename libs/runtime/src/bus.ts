import type { Context } from '@deepseek-ai/cordis'
import { Bus } from '@drover/bus/bus'
import { Connection } from '@drover/bus/connection'
import { z } from 'zod'
import { RpcService } from './rpc.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    /** For the services' own rows. Plugins use `ctx.rpc` and `ctx.nats`. */
    bus: Bus
  }
}

export const Config = z.strictObject({
  url: z.string().optional().describe('The NATS server. Default: DROVER_NATS_URL'),
  domain: z
    .string()
    .optional()
    .describe(
      'The JetStream domain of the streams, such as the hub of a leaf node. Default: DROVER_NATS_DOMAIN',
    ),
  credsFile: z.string().optional().describe('A NATS credentials file'),
  tls: z
    .strictObject({
      caFile: z.string().optional(),
      certFile: z.string().optional(),
      keyFile: z.string().optional(),
    })
    .optional(),
})

export async function apply(ctx: Context, config: z.infer<typeof Config>): Promise<void> {
  const { host } = ctx
  const url =
    config.url ??
    host.requireEnv('DROVER_NATS_URL', 'the NATS server, such as nats://127.0.0.1:4222')
  let connection: Connection | undefined
  ctx.on('service/ready', () => (connection?.connected ? undefined : 'NATS is unreachable'))
  const options = { domain: host.env.DROVER_NATS_DOMAIN, ...config, url }
  connection = await Connection.open(options, host.address, host.log, host.stopping)
  const bus = new Bus(connection, host.lane, () => host.problems())
  ctx.effect(() => () => bus.close())
  ctx.on('service/drain', () => bus.leave())
  // The store joins by itself, once its streams exist. Other services wait for a store of their own
  // format. Until such a store has upgraded the database, the older deployment is still working,
  // and must not send work to them.
  if (host.service !== 'session-store')
    ctx.on('service/start', () => void bus.awaitService('session-store').then(() => bus.join()))
  ctx.provide('bus', bus)
  ctx.provide('nats', {
    get maxPayload() {
      return bus.connection.maxPayload
    },
    jetStream: () => bus.jetStream(),
    queueDepths: () => bus.queueDepths(),
    consume: ({ consumer, ...options }) => bus.take({ ...options, queue: { consumer } }),
  })
  new RpcService(ctx, bus)
}
