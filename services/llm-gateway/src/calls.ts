import type { Context } from '@deepseek-ai/cordis'
import type { Consumer } from '@drover/bus/consumer'
import { InFlight } from '@drover/bus/in-flight'
import { DroverError } from '@drover/contracts/errors'
import { MB } from '@drover/contracts/limits'
import { type AssistantDelta, encodeDelta } from '@drover/contracts/live'
import type { ModelReply, ModelRequest } from '@drover/contracts/llm'
import { queues, subjects } from '@drover/contracts/subjects'
import { CallModel, type ModelCall, ResolveRoute } from '@drover/contracts/work'
import { ByteBudget } from '@drover/kernel/byte-budget'
import { FairSemaphore } from '@drover/kernel/fair-semaphore'
import { Slot } from '@drover/kernel/slot'
import { runPeriodically, serve } from '@drover/runtime/serve'
import { z } from 'zod'
import { runAttempt } from './attempt.ts'
import { LiveText } from './deltas.ts'
import { Histories } from './histories.ts'
import { ReplyBuilder } from './reply.ts'

export const inject = ['bus', 'store', 'roster', 'llm']

export const Config = z.strictObject({
  slots: z
    .int()
    .positive()
    .default(4096)
    .describe('Model calls that one replica makes at once. Tenants take turns at them'),
  historyMegabytes: z
    .int()
    .positive()
    .default(128)
    .describe(
      'Large histories that calls in progress have loaded. One tenant may have three quarters',
    ),
})

/** Calls that one replica takes beyond its slots. They wait here and not on the queue, so that tenants can take turns. */
const MAX_WAITING = 16_384

/** Answers the loops' model calls. It writes nothing: the loop decides whether a reply enters the log. */
export function apply(ctx: Context, { slots, historyMegabytes }: z.infer<typeof Config>): void {
  const { bus, roster, host } = ctx
  const { models } = ctx.llm
  const parts = { hooks: host.hooks, models }
  const histories = new Histories(ctx.store)
  const running = new InFlight<ModelCall, Promise<unknown>>()
  const semaphore = new FairSemaphore(slots)
  const memory = new ByteBudget(historyMegabytes * MB, { perTenant: 0.75 * historyMegabytes * MB })
  let consumer: Consumer | undefined

  async function attemptInSlot(call: ModelCall, signal: AbortSignal): Promise<ModelReply> {
    const slot = new Slot(semaphore, call.session.tenant, signal)
    const lease = memory.lease(call.session.tenant, signal)
    try {
      // Bytes before the slot: a call gives up its slot and keeps its bytes, so the other order could deadlock.
      const request = Object.freeze(await histories.request(call, lease))
      await slot.acquire()
      return await attempt(call, request, signal, slot)
    } catch (error) {
      throw error === signal.reason
        ? new DroverError('UNAVAILABLE', 'the request was stopped while it waited for its turn')
        : error
    } finally {
      lease.release()
      slot.release()
    }
  }

  async function attempt(
    call: ModelCall,
    request: ModelRequest,
    signal: AbortSignal,
    { waitOutside: waitOutsideSlot }: Slot,
  ): Promise<ModelReply> {
    const { session, turn, step, attempt, purpose } = call
    const { agent, scope, release } = await roster.engage(session.agent, session)
    const builder = new ReplyBuilder()
    const send = (delta: AssistantDelta): void => {
      bus.connection.publish(subjects.live(session), encodeDelta(delta, session))
      host.hooks.notify('agent/assistant-stream', scope, delta, session)
    }
    const live = purpose ? undefined : new LiveText(call, send)
    try {
      return await runAttempt(
        parts,
        { request, session, agent, turn, step, attempt, purpose, signal, waitOutsideSlot },
        scope,
        builder,
        live,
      )
    } finally {
      live?.flush()
      if (live && (builder.reply.text || builder.reply.reasoning))
        host.hooks.notify('agent/assistant-stream-end', scope, session, call.at)
      release()
    }
  }

  serve(ctx, ResolveRoute, ({ model }) => models.resolve(model))
  serve(ctx, CallModel, async (call, { signal }) => {
    const attempting = attemptInSlot(call, signal)
    running.set(call, attempting)
    const reply = await attempting.finally(() => running.delete(call))
    // Most sessions have one turn. A history is kept between turns once its session has shown that it has more.
    if (call.turn === 1 && !reply.failure && reply.toolCalls.length === 0)
      histories.forget(call.session.uid)
    return { reply, gateway: host.address }
  })
  runPeriodically(ctx, 5000, 'the expiry of histories', async () => histories.expire())

  ctx.on('service/start', () => {
    void bus.awaitService('session-store').then(() => {
      if (!host.stopping.aborted)
        consumer = bus.takeCalls(queues.model(host.lane), slots + MAX_WAITING)
    })
  })
  ctx.on('service/drain', async () => {
    void consumer?.stop()
    while (running.size > 0) await Promise.allSettled(running.values())
  })
}
