import { randomUUID } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import { messageOf } from '@drover/contracts/errors'
import { GetCatalogs, PublishCatalog } from '@drover/contracts/store'
import { PULL_MS, type Queue, queues, STREAMS } from '@drover/contracts/subjects'
import { runPeriodically } from '@drover/plugin'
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
    .describe('Replicas of each stream. By default 3 on a NATS cluster, otherwise 1'),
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
    // Queued work is also in PostgreSQL, and admission limits it, so this stream needs neither a
    // disk nor a size limit.
    {
      name: STREAMS.work,
      subjects: ['drover.work.>'],
      retention: RetentionPolicy.Workqueue,
      storage: StorageType.Memory,
      max_age: 24 * HOUR_NS,
    },
    // The relay uses the description to tell this stream from an earlier one of the same name.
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
      // The shortest window that NATS allows. Nats-Msg-Id is shared by all tenants, and a repeated
      // request must reach the store to be answered.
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

export const inject = ['bus', 'rpc', 'persistence']

/**
 * Creates the streams and each queue's consumer, and creates them again if they disappear. It
 * learns which pools exist from their tool catalogs.
 */
export function apply(ctx: Context, config: Config): void {
  const { bus, persistence, host } = ctx
  let streamsReady = false
  let canCommit = true
  let problem: string | undefined = 'the JetStream streams are not there yet'

  async function ensureStreams(manager: JetStreamManager): Promise<void> {
    const names = await Array.fromAsync(manager.streams.names())
    const num_replicas = config.replicas ?? (bus.connection.nc.info?.cluster ? 3 : 1)
    await Promise.all(
      streams(config).map((stream) => {
        const { name, max_age, max_bytes = -1 } = stream
        if (!names.includes(name)) return addStream(manager, { ...stream, num_replicas })
        // A `drover run` has its own config, and must not change the limits of a deployment's
        // streams.
        return (
          !streamsReady && !host.isOneOff && manager.streams.update(name, { max_age, max_bytes })
        )
      }),
    )
    streamsReady = true
  }

  async function ensureQueues(
    manager: JetStreamManager,
    stream: string,
    wanted: readonly Queue[],
  ): Promise<void> {
    const existing = await Array.fromAsync(manager.consumers.list(stream))
    const max_expires = PULL_MS * 1e6
    const ensure = async ({ consumer, prefix, ackWaitMs }: Queue): Promise<unknown> => {
      const found = existing.find(({ name }) => name === consumer)
      if (found?.config.max_expires === max_expires) return
      if (found) return manager.consumers.update(stream, consumer, { max_expires })
      return manager.consumers.add(stream, {
        max_expires,
        durable_name: consumer,
        filter_subject: `${prefix}.>`,
        ack_policy: AckPolicy.Explicit,
        ack_wait: ackWaitMs * 1e6,
        max_ack_pending: -1,
        max_waiting: 10_000,
        ...(host.isOneOff && { inactive_threshold: HOUR_NS / 60 }),
      })
    }
    await Promise.all(wanted.map(ensure))
  }

  ctx.on('service/ready', () => problem)
  // Another replica may still reach PostgreSQL. If none does, callers wait, and `api` says that it
  // is not ready.
  ctx.on('database/health', (isWell) => {
    canCommit = isWell
    if (!canCommit) bus.pause()
    else if (streamsReady) bus.join()
  })
  runPeriodically(ctx, 1000, 'maintaining the JetStream streams', async () => {
    const catalogs = await persistence.catalogs().catch((error: unknown) => {
      // A replacement for the row `persistence` can fail while PostgreSQL is well.
      bus.pause()
      throw error
    })
    if (streamsReady && canCommit) bus.join()
    try {
      const manager = await bus.jetStream()
      await ensureStreams(manager)
      const tools = catalogs.map(({ pool }) => bus.queues.tools(pool))
      await Promise.all([
        ensureQueues(manager, STREAMS.work, [bus.queues.wake, bus.queues.model, ...tools]),
        !host.isOneOff && ensureQueues(manager, STREAMS.requests, [queues.requests]),
      ])
    } catch (error) {
      problem = `the JetStream streams cannot be made or reached: ${messageOf(error)}`
      throw error
    }
    problem = undefined
    if (canCommit) bus.join()
  })

  ctx.rpc.serve(GetCatalogs, () => persistence.catalogs())
  ctx.rpc.serve(PublishCatalog, async (catalog) => {
    await persistence.putCatalog(catalog)
    // If this fails, the periodic task creates the queue.
    await ensureQueues(await bus.jetStream(), STREAMS.work, [bus.queues.tools(catalog.pool)]).catch(
      () => {},
    )
    bus.announceCatalogChange()
  })
  if (host.isOneOff) ctx.on('service/drain', () => persistence.dropCatalogs())
}
