import type { Consumer } from '@drover/bus/consumer'
import { messageOf, parseOrThrow } from '@drover/contracts/errors'
import { Id } from '@drover/contracts/ids'
import {
  AbortCall,
  CheckArguments,
  FindMissingCalls,
  OfferCall,
  type ToolDispatch,
} from '@drover/contracts/work'
import { openMetrics } from '@drover/plugin'
import type { RuntimeContext } from '@drover/runtime/context'
import { z } from 'zod'
import { parseArguments } from './arguments.ts'
import { publishCatalogs, takesCallsOf } from './catalog.ts'
import { Dispatcher } from './dispatcher.ts'

export const inject = ['bus', 'rpc', 'store', 'roster', 'tools']

export const Config = z.strictObject({
  pools: z
    .array(Id)
    .min(1)
    .optional()
    .describe(
      'The pools to serve. Defaults to DROVER_POOL or, if that is unset, every configured pool',
    ),
  slots: z
    .int()
    .positive()
    .default(64)
    .describe('How many calls one worker runs at once in each of its pools'),
})

/**
 * Consumes the queue of each pool that this worker serves, once that pool's tools are published.
 */
export async function apply(ctx: RuntimeContext, config: z.infer<typeof Config>): Promise<void> {
  const { bus, store, roster, tools, host } = ctx
  const { DROVER_POOL } = host.env
  const pools =
    config.pools ??
    (DROVER_POOL ? [parseOrThrow(Id, DROVER_POOL, 'INVALID_CONFIG', 'DROVER_POOL')] : undefined)
  const dispatcher = new Dispatcher({
    bus,
    store,
    roster,
    tools,
    host,
    files: () => ctx.get('workerFiles'),
  })
  const consumers = new Map<string, Consumer>()

  ctx.rpc.serve(AbortCall, ({ session, callId }) => dispatcher.cancel(session, callId))
  ctx.rpc.serve(FindMissingCalls, ({ tokens }) => dispatcher.missing(tokens))
  ctx.rpc.serve(
    OfferCall,
    ({ pool, dispatch }) =>
      consumers
        .get(pool)
        ?.offer((delivery, waitOutsideSlot) =>
          dispatcher.accept(dispatch, { pool, delivery, isOffer: true, waitOutsideSlot }),
        ) ?? false,
  )
  ctx.rpc.serve(CheckArguments, async ({ session, pool, name, hash, arguments: json }) => {
    if (!consumers.has(pool)) return null
    const { scope, release } = await roster.engage(session.agent, session)
    try {
      const tool = tools.registry.find(name, scope)
      if (!tool || !takesCallsOf(tool, hash)) return null
      parseArguments(tool, json)
      return {}
    } catch (error) {
      return { problem: messageOf(error) }
    } finally {
      release()
    }
  })

  publishCatalogs(ctx, pools, (pool) => {
    if (consumers.has(pool) || host.stopping.aborted) return
    const consumer = bus.take({
      queue: bus.queues.tools(pool),
      slots: config.slots,
      handle: (delivery, waitOutsideSlot) =>
        dispatcher.handle(delivery.json<ToolDispatch>(), {
          pool,
          delivery,
          isOffer: false,
          waitOutsideSlot,
        }),
    })
    consumers.set(pool, consumer)
  })

  ctx.on('service/drain', async (deadline) => {
    deadline.addEventListener('abort', () => dispatcher.abandonAll())
    await Promise.all([...consumers.values()].map((consumer) => consumer.stop()))
  })

  const metrics = await openMetrics(ctx, async () => {
    for (const [pool, { busySlots }] of consumers) load?.set({ pool }, busySlots / config.slots)
  })
  const load = metrics?.gauge(
    'drover_worker_load',
    "The share of this worker's slots that calls hold, from 0 to 1.",
    ['pool'],
  )
}
