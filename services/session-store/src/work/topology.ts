import type { Context } from '@deepseek-ai/cordis'
import { messageOf } from '@drover/contracts/errors'
import { GetCatalogs, PublishCatalog } from '@drover/contracts/store'
import { PULL_MS, type Queue, queues, STREAMS } from '@drover/contracts/subjects'
import { runPeriodically } from '@drover/plugin'
import { AckPolicy, type JetStreamManager } from '@nats-io/jetstream'
import type {} from '../postgres/database.ts'
import { cureFor, ensureStreams, StreamsConfig } from './streams.ts'

const MINUTE_NS = 60e9

export const Config = StreamsConfig

export const inject = ['bus', 'rpc', 'persistence']

/**
 * Creates the streams and each queue's consumer, and creates them again if they disappear. It
 * learns which pools exist from their tool catalogs.
 */
export function apply(ctx: Context, config: StreamsConfig): void {
  const { bus, persistence, host } = ctx
  let streamsReady = false
  let canCommit = true
  let problem: string | undefined = 'the JetStream streams are not there yet'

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
        ...(host.isOneOff && { inactive_threshold: MINUTE_NS }),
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
      // A `drover run` has its own config, and must not change the limits of a deployment's streams.
      await ensureStreams(manager, config, { update: !streamsReady && !host.isOneOff })
      streamsReady = true
      const tools = catalogs.map(({ pool }) => bus.queues.tools(pool))
      await Promise.all([
        ensureQueues(manager, STREAMS.work, [bus.queues.wake, bus.queues.model, ...tools]),
        !host.isOneOff && ensureQueues(manager, STREAMS.requests, [queues.requests]),
      ])
    } catch (error) {
      const cause = [messageOf(error), cureFor(error)].filter(Boolean).join('. ')
      problem = `the JetStream streams cannot be made or reached: ${cause}`
      throw new Error(cause, { cause: error })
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
