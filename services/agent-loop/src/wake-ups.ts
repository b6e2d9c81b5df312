import { setTimeout as sleep } from 'node:timers/promises'
import type { Context } from '@deepseek-ai/cordis'
import type { Consumer, Delivery } from '@drover/bus/consumer'
import { InFlight } from '@drover/bus/in-flight'
import { AgentConfig } from '@drover/contracts/agent'
import { DroverError, hasCode, messageOf } from '@drover/contracts/errors'
import { MB } from '@drover/contracts/limits'
import { refOf } from '@drover/contracts/sessions'
import { HoldSession } from '@drover/contracts/store'
import { queues, serviceAt } from '@drover/contracts/subjects'
import { GetLoopWaits, type Wait } from '@drover/contracts/waiting'
import { Notice, Wake } from '@drover/contracts/work'
import { ByteBudget } from '@drover/kernel/byte-budget'
import { serve } from '@drover/runtime/serve'
import { z } from 'zod'
import { PoolUnpublished } from './catalog.ts'
import { Hold } from './hold.ts'
import { abandon, handOver, postpone } from './without-agent.ts'

export const inject = ['bus', 'store', 'roster', 'catalog', 'agentFactory']

export const Config = z.strictObject({
  slots: z
    .int()
    .positive()
    .default(4096)
    .describe('Sessions that one replica takes from the queue at once'),
  logMegabytes: z
    .int()
    .positive()
    .default(96)
    .describe('Large parts of logs that turns in progress have loaded. One tenant may have half'),
})

/** A wake-up that has led to no commit by now is put on record, so that the store watches this loop. */
const HOLD_AFTER_MS = 150

/** A wake-up that has outlived this many loops is what kills them. */
const MAX_DELIVERIES = 12
/** Wake-ups that keep coming back are spread over this long, so that the others commit before that one strikes. */
const STAGGER_MS = 400
/** The pause before a session goes back on the queue for a loop that has its agent. That loop may have no free slot. */
const HAND_OVER_MS = 100

interface Slot {
  agent: string
  /** Unset while the agent's plugins are being mounted. */
  hold?: Hold
  /** News that may have missed the hold's last look, and so gets a look of its own. */
  again?: Wake
  done: Promise<void>
}

/** Takes wake-ups from the queue, and has the agent factory drive each session until it lets go. */
export function apply(ctx: Context, { slots, logMegabytes }: z.infer<typeof Config>): void {
  const { bus, store, roster, catalog, agentFactory, host, log } = ctx
  const memory = new ByteBudget(logMegabytes * MB, { perTenant: (logMegabytes * MB) / 2 })
  const held = new InFlight<string, Slot>()
  let consumer: Consumer | undefined
  bus.replicas('llm-gateway')

  /** The ack does not wait for the store, or an outage would count as deliveries. The store sends again what nobody holds. */
  const claim = async ({ session }: Wake, delivery?: Delivery): Promise<void> => {
    delivery?.ack()
    await store.ask(session, HoldSession, { session: refOf(session) }).catch((err: unknown) => {
      if (!host.stopping.aborted)
        log.warn(
          { err, tenant: session.tenant, session: session.id },
          'a session could not be put on record as held',
        )
    })
  }

  async function drive(wake: Wake, deliveries: number, adopt: (hold: Hold) => Hold): Promise<void> {
    const { session } = wake
    const lease = memory.lease(session.tenant)
    const services = { bus, store: store.metered(lease, 'range'), roster, catalog, log, lease }
    const withoutAgent = (): Hold =>
      adopt(new Hold(wake, { agent: { ...AgentConfig.parse({}), name: session.agent } }, services))
    try {
      if (deliveries + (wake.losses ?? 0) > MAX_DELIVERIES)
        throw new DroverError(
          'INTERNAL',
          `${MAX_DELIVERIES} loops in a row died as they took up this turn`,
        )
      const name = roster.lacks(session)
      if (name !== undefined) {
        const able = await roster.locate(session)
        if (!able.some((address) => serviceAt(address) === 'agent-loop'))
          return await postpone(withoutAgent(), { kind: 'agent', name })
        await sleep(HAND_OVER_MS * (0.5 + Math.random()))
        return await handOver(withoutAgent())
      }
      const engagement = await roster.engage(session.agent, session)
      try {
        catalog.checkPool(engagement.agent)
        await agentFactory.drive(adopt(new Hold(wake, engagement, services)))
      } finally {
        engagement.release()
      }
    } catch (err) {
      if (hasCode(err, 'UNAVAILABLE') && host.stopping.aborted) return
      if (err instanceof PoolUnpublished)
        return await postpone(withoutAgent(), { kind: 'pool', name: err.pool })
      log.error(
        { err, tenant: session.tenant, session: session.id },
        'a turn could not be driven, and ends with an error',
      )
      await abandon(withoutAgent(), {
        code: err instanceof DroverError ? err.code : 'INTERNAL',
        message: messageOf(err),
      })
    } finally {
      lease.release()
    }
  }

  function work(wake: Wake, delivery?: Delivery): Promise<void> {
    const { uid } = wake.session
    const current = held.get(uid)
    if (current) {
      current.hold?.receive(wake)
      if (delivery || !current.hold?.held) current.again = wake
      return delivery ? claim(wake, delivery) : Promise.resolve()
    }
    const timer = setTimeout(claim, HOLD_AFTER_MS, wake, delivery)
    const answered = (): void => {
      clearTimeout(timer)
      delivery?.ack()
    }
    const slot: Slot = { agent: wake.session.agent, done: Promise.resolve() }
    held.set(uid, slot)
    slot.done = drive(wake, delivery?.count ?? 1, (hold) => {
      slot.hold = hold
      hold.onAnswer = answered
      if (slot.again) hold.receive(slot.again)
      if (host.stopping.aborted) hold.drain()
      return hold
    })
      .catch((err: unknown) =>
        log.error(
          { err, tenant: wake.session.tenant, session: wake.session.id },
          'a session could not be worked on',
        ),
      )
      .then(() => {
        answered()
        held.delete(uid)
        return slot.again && work(slot.again)
      })
    return slot.done
  }

  serve(ctx, Notice, (wake) => void work(wake))
  serve(ctx, GetLoopWaits, ({ uids }) => {
    const waits: Record<string, Wait> = {}
    for (const uid of uids) {
      const slot = held.get(uid)
      const wait = slot?.hold
        ? slot.hold.wait
        : slot && { kind: 'agent' as const, name: slot.agent }
      if (wait) waits[uid] = wait
    }
    return waits
  })

  ctx.on('service/start', () => {
    void bus.awaitService('session-store').then(() => {
      if (!host.stopping.aborted)
        consumer = bus.take({
          queue: queues.wake(host.lane),
          slots,
          async handle(delivery) {
            if (delivery.count > 2 && delivery.count <= MAX_DELIVERIES)
              await sleep(Math.random() * STAGGER_MS)
            return work(Wake.parse(delivery.json()), delivery)
          },
        })
    })
  })

  ctx.on('service/drain', async (deadline) => {
    void consumer?.stop()
    for (const { hold } of held.values()) hold?.drain()
    deadline.addEventListener('abort', () => {
      for (const { hold } of held.values()) hold?.abortModelCall()
    })
    while (held.size > 0) await Promise.all(held.values().map(({ done }) => done))
  })
}
