import type { Consumer } from '@drover/bus/consumer'
import { ReturnClaim, RunClaimedCall, WithdrawClaim } from '@drover/contracts/direct-calls'
import { messageOf, parseOrThrow } from '@drover/contracts/errors'
import { Id } from '@drover/contracts/ids'
import { refOf } from '@drover/contracts/sessions'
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
import type { Arrival } from './running-call.ts'
import { SlotOffers } from './slot-offers.ts'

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
  const { bus, store, roster, tools, host, reflect } = ctx
  const { DROVER_POOL } = host.env
  const pools =
    config.pools ??
    (DROVER_POOL ? [parseOrThrow(Id, DROVER_POOL, 'INVALID_CONFIG', 'DROVER_POOL')] : undefined)
  const consumers = new Map<string, Consumer>()
  const offers = new SlotOffers()
  const dispatcher = new Dispatcher({
    bus,
    store,
    roster,
    tools,
    host,
    // `ctx.get` captures a stack trace, which costs a tenth of a quick call.
    files: () => reflect.get('workerFiles'),
    offers,
  })

  /** Runs a call that did not come from the queue. False if it is handed back, or no slot is free. */
  async function runDirect(
    pool: string,
    run: (arrival: Arrival) => Promise<void>,
  ): Promise<boolean> {
    const isTaken = await consumers
      .get(pool)
      ?.offer((delivery, slot) => run({ pool, delivery, isOffer: true, slot }))
    if (!isTaken) offers.noteContention()
    return isTaken ?? false
  }

  ctx.rpc.serve(AbortCall, ({ session, callId }) => dispatcher.cancel(session, callId))
  ctx.rpc.serve(FindMissingCalls, ({ tokens }) => dispatcher.missing(tokens))
  ctx.rpc.serve(OfferCall, ({ pool, dispatch }) =>
    runDirect(pool, (arrival) => dispatcher.accept(dispatch, arrival)),
  )
  ctx.rpc.serve(WithdrawClaim, ({ token }) => offers.withdraw(token))
  ctx.rpc.serve(RunClaimedCall, async ({ pool, token, work }) => {
    let isRedeemed = false
    // The token is used only once the call has a slot. Until then a cancel or the store can stop it.
    const isTaken = await runDirect(pool, async (arrival) => {
      isRedeemed = offers.redeem(token)
      if (isRedeemed) await dispatcher.acceptClaimed(work, { ...arrival, claim: token })
      else arrival.delivery.nak()
    })
    if (isTaken) return
    if (isRedeemed) offers.markUnstarted(token)
    if (offers.withdraw(token))
      await store.ask(work.session, ReturnClaim, { session: refOf(work.session), token })
  })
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
      handle: (delivery, slot) =>
        dispatcher.handle(delivery.json<ToolDispatch>(), {
          pool,
          delivery,
          isOffer: false,
          slot,
        }),
    })
    consumers.set(pool, consumer)
    bus.pools = [...consumers.keys()]
  })

  ctx.on('service/drain', async (deadline) => {
    deadline.addEventListener('abort', () => dispatcher.abandonAll())
    await Promise.all([...consumers.values()].map((consumer) => consumer.stop()))
    await offers.expired()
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
