import { randomUUID } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import { messageOf } from '@drover/contracts/errors'
import { MAIN_LANE } from '@drover/contracts/ids'
import { GetCatalogs, PublishCatalog } from '@drover/contracts/store'
import { type Queue, queues, STREAMS, subjects } from '@drover/contracts/subjects'
import { runPeriodically, serve } from '@drover/runtime/serve'
import {
  AckPolicy,
  DiscardPolicy,
  JetStreamApiError,
  type JetStreamManager,
  RetentionPolicy,
  StorageType,
  type StreamConfig,
} from '@nats-io/jetstream'
import { z } from 'zod'
import type {} from '../postgres/database.ts'

const HOUR_NS = 3600e9
const MB = 1024 * 1024

const bounds = (hours: number, megabytes: number) =>
  z
    .strictObject({
      maxAgeHours: z.number().positive().default(hours),
      maxMegabytes: z.int().positive().default(megabytes),
    })
    .prefault({})

export const Config = z.strictObject({
  replicas: z
    .int()
    .min(1)
    .max(5)
    .optional()
    .describe('Of each stream. By default 3 on a NATS cluster, otherwise 1'),
  events: bounds(7 * 24, 1024),
  requests: bounds(7 * 24, 256),
  replies: bounds(7 * 24, 256),
})
type Config = z.infer<typeof Config>

type Stream = Partial<StreamConfig> & { name: string }

function streams({ events, requests, replies }: Config): Stream[] {
  const bounded = ({ maxAgeHours, maxMegabytes }: Config['events']) => ({
    max_age: Math.round(maxAgeHours * HOUR_NS),
    max_bytes: maxMegabytes * MB,
  })
  return [
    // PostgreSQL has all of this, and admission bounds it, so the queues need neither a disk nor a size.
    {
      name: STREAMS.work,
      subjects: ['drover.work.>'],
      retention: RetentionPolicy.Workqueue,
      storage: StorageType.Memory,
      max_age: 24 * HOUR_NS,
    },
    // By its description, the relay tells this stream from an earlier one.
    {
      name: STREAMS.events,
      subjects: ['drover.events.>'],
      description: `Drover's events (${randomUUID()})`,
      ...bounded(events),
    },
    { name: STREAMS.replies, subjects: ['drover.replies.>'], ...bounded(replies) },
    {
      name: STREAMS.requests,
      subjects: ['drover.requests.>'],
      retention: RetentionPolicy.Workqueue,
      discard: DiscardPolicy.New,
      // The least that NATS takes. Nats-Msg-Id spans all tenants, and a repeat must reach the store to be answered.
      duplicate_window: 100e6,
      ...bounded(requests),
    },
  ]
}

const NO_MEMORY_STORE = [10023, 10028]
const NAME_IN_USE = 10058

async function addStream(manager: JetStreamManager, stream: Stream): Promise<unknown> {
  try {
    return await manager.streams.add(stream)
  } catch (error) {
    // Another replica was quicker.
    if (error instanceof JetStreamApiError && error.code === NAME_IN_USE) return undefined
    // NATS's own Helm chart turns the memory store off.
    if (
      stream.storage !== StorageType.Memory ||
      !(error instanceof JetStreamApiError) ||
      !NO_MEMORY_STORE.includes(error.code)
    )
      throw error
    return manager.streams.add({ ...stream, storage: StorageType.File })
  }
}

export const inject = ['bus', 'persistence']

/** Keeps the streams, and the consumer of each queue, in existence. Pools are known by their catalogs. */
export function apply(ctx: Context, config: Config): void {
  const { bus, persistence, host } = ctx
  const { lane } = host
  let bounded = false
  let canCommit = true
  let problem: string | undefined = 'the JetStream streams are not there yet'

  async function ensureStreams(manager: JetStreamManager): Promise<void> {
    const names = await Array.fromAsync(manager.streams.names())
    const num_replicas = config.replicas ?? (bus.connection.nc.info?.cluster ? 3 : 1)
    await Promise.all(
      streams(config).map((stream) => {
        const { name, max_age, max_bytes = -1 } = stream
        if (!names.includes(name)) return addStream(manager, { ...stream, num_replicas })
        // A `drover run` has a tree of its own, and must not change the bounds of the deployment beside it.
        return (
          !bounded && lane === MAIN_LANE && manager.streams.update(name, { max_age, max_bytes })
        )
      }),
    )
    bounded = true
  }

  async function ensureQueues(
    manager: JetStreamManager,
    stream: string,
    wanted: readonly Queue[],
  ): Promise<void> {
    const names = (await Array.fromAsync(manager.consumers.list(stream))).map(({ name }) => name)
    const add = ({ consumer, prefix, ackWaitMs }: Queue): Promise<unknown> =>
      manager.consumers.add(stream, {
        durable_name: consumer,
        filter_subject: `${prefix}.>`,
        ack_policy: AckPolicy.Explicit,
        ack_wait: ackWaitMs * 1e6,
        max_ack_pending: -1,
        max_waiting: 10_000,
        ...(lane !== MAIN_LANE && { inactive_threshold: HOUR_NS / 60 }),
      })
    await Promise.all(wanted.filter(({ consumer }) => !names.includes(consumer)).map(add))
  }

  ctx.on('service/ready', () => problem)
  // Another replica may still reach PostgreSQL. If none does, callers wait, and `api` says that it is not ready.
  ctx.on('database/health', (isWell) => {
    canCommit = isWell
    if (!canCommit) bus.standAside()
    else if (bounded) bus.join()
  })
  runPeriodically(ctx, 1000, 'the upkeep of JetStream streams', async () => {
    const catalogs = await persistence.catalogs(lane).catch((error: unknown) => {
      // A replacement for the row `persistence` can fail while PostgreSQL is well.
      bus.standAside()
      throw error
    })
    if (bounded && canCommit) bus.join()
    try {
      const manager = await bus.jetStream()
      await ensureStreams(manager)
      const tools = catalogs.map(({ pool }) => queues.tools(lane, pool))
      await Promise.all([
        ensureQueues(manager, STREAMS.work, [queues.wake(lane), queues.model(lane), ...tools]),
        lane === MAIN_LANE && ensureQueues(manager, STREAMS.requests, [queues.requests]),
      ])
    } catch (error) {
      problem = `the JetStream streams cannot be made or reached: ${messageOf(error)}`
      throw error
    }
    problem = undefined
    if (canCommit) bus.join()
  })

  serve(ctx, GetCatalogs, () => persistence.catalogs(lane))
  serve(ctx, PublishCatalog, async (catalog) => {
    await persistence.putCatalog(lane, catalog)
    // If this fails, the next round of upkeep does it.
    await ensureQueues(await bus.jetStream(), STREAMS.work, [
      queues.tools(lane, catalog.pool),
    ]).catch(() => {})
    bus.connection.publish(subjects.catalogChanged(lane), '')
  })
  if (lane !== MAIN_LANE) ctx.on('service/drain', () => persistence.dropCatalogs(lane))
}
