import type { Consumer } from '@drover/bus/consumer'
import { InFlight } from '@drover/bus/in-flight'
import { DroverError } from '@drover/contracts/errors'
import { MB } from '@drover/contracts/limits'
import { type AssistantDelta, encodeDelta } from '@drover/contracts/live'
import type { ModelReply, ModelRequest } from '@drover/contracts/llm'
import { subjects } from '@drover/contracts/subjects'
import { CallModel, type ModelCall, ResolveRoute } from '@drover/contracts/work'
import { Slot } from '@drover/kernel/slot'
import { ByteBudget, FairSemaphore, runPeriodically } from '@drover/plugin'
import type { RuntimeContext } from '@drover/runtime/context'
import { z } from 'zod'
import { runAttempt } from './attempt.ts'
import { LiveText } from './deltas.ts'
import { Histories } from './histories.ts'
import { ReplyBuilder } from './reply.ts'

export const inject = ['bus', 'rpc', 'store', 'roster', 'llm']

export const Config = z.strictObject({
  slots: z
    .int()
    .positive()
    .default(4096)
    .describe('How many model calls one replica makes at once. Tenants share them fairly'),
  historyMegabytes: z
    .int()
    .positive()
    .default(128)
    .describe(
      'The memory for large histories that running calls have loaded. One tenant may use three quarters',
    ),
})

/**
 * How many calls one replica accepts beyond its slots. They wait here and not on the queue, so that
 * slots can be shared fairly between tenants.
 */
const MAX_WAITING = 16_384

/**
 * Serves the loops' model calls. It stores nothing: the loop decides whether a reply enters the
 * log.
 */
export function apply(
  ctx: RuntimeContext,
  { slots, historyMegabytes }: z.infer<typeof Config>,
): void {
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
      // Acquire memory before the slot. A waiting call releases its slot but keeps its memory, so
      // the other order could deadlock.
      const request = Object.freeze(await histories.request(call, lease))
      await slot.acquire()
      return await attempt(call, request, signal, slot)
    } catch (error) {
      throw error === signal.reason
        ? new DroverError('UNAVAILABLE', 'the request was stopped while it waited for a slot')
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
      if (!session.rerun)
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

  ctx.rpc.serve(ResolveRoute, ({ model }) => models.resolve(model))
  ctx.rpc.serve(CallModel, async (call, { signal }) => {
    const attempting = attemptInSlot(call, signal)
    running.set(call, attempting)
    const reply = await attempting.finally(() => running.delete(call))
    // Most sessions have only one turn, so cache a history between turns only from the second turn
    // on.
    if (call.turn === 1 && !reply.failure && reply.toolCalls.length === 0)
      histories.forget(call.session.uid)
    return { reply, gateway: host.address }
  })
  runPeriodically(ctx, 5000, 'expiring cached histories', async () => histories.expire())

  ctx.on('service/start', () => {
    void bus.awaitService('session-store').then(() => {
      if (!host.stopping.aborted) consumer = bus.takeCalls(bus.queues.model, slots + MAX_WAITING)
    })
  })
  ctx.on('service/drain', async () => {
    void consumer?.stop()
    while (running.size > 0) await Promise.allSettled(running.values())
  })
}
