import { setTimeout as sleep } from 'node:timers/promises'
import type { Consumer, Delivery } from '@drover/bus/consumer'
import { InFlight } from '@drover/bus/in-flight'
import { AgentConfig } from '@drover/contracts/agent'
import { DroverError, hasCode, messageOf } from '@drover/contracts/errors'
import { MB } from '@drover/contracts/limits'
import { refOf } from '@drover/contracts/sessions'
import { HoldSession } from '@drover/contracts/store'
import { serviceAt } from '@drover/contracts/subjects'
import { GetLoopWaits, type Wait } from '@drover/contracts/waiting'
import { Notice, Wake } from '@drover/contracts/work'
import { ByteBudget } from '@drover/kernel/byte-budget'
import type { RuntimeContext } from '@drover/runtime/context'
import { z } from 'zod'
import { PoolUnpublished } from './catalog.ts'
import { Hold } from './hold.ts'
import { abandon, handOver, postpone } from './without-agent.ts'

export const inject = ['bus', 'rpc', 'store', 'roster', 'catalog', 'agentFactory']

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
    .describe('Memory for large log reads by turns in progress. One tenant may use half'),
})

/** With no commit after this long, the loop registers as the holder, so the store monitors it. */
const HOLD_AFTER_MS = 150

/** Delivery limit. It stops a wake-up that crashes its loop from being retried for ever. */
const MAX_DELIVERIES = 12
/**
 * Wake-ups that were delivered several times start at random moments within this time. The harmless
 * ones can then commit before the one that crashes the loop runs.
 */
const STAGGER_MS = 400
/**
 * The pause before a session is queued again for a loop that has its agent. That loop may have no
 * free slot, and the wake-up would then come straight back.
 */
const HAND_OVER_MS = 100

interface Slot {
  agent: string
  /** Unset while the agent's plugins are being mounted. */
  hold?: Hold
  /** A wake-up that may have come too late for the current hold. It is handled afterwards. */
  again?: Wake
  done: Promise<void>
}

/** Takes wake-ups from the queue, and passes each session to `ctx.agentFactory`. */
export function apply(ctx: RuntimeContext, { slots, logMegabytes }: z.infer<typeof Config>): void {
  const { bus, rpc, store, roster, catalog, agentFactory, host, log } = ctx
  const memory = new ByteBudget(logMegabytes * MB, { perTenant: (logMegabytes * MB) / 2 })
  const held = new InFlight<string, Slot>()
  let consumer: Consumer | undefined
  bus.replicas('llm-gateway')

  /**
   * Tells the store that this loop holds the session. The ack comes first, or a store outage would
   * use up the delivery limit. That is safe, because the store resends work that has no holder.
   */
  const registerHolder = async ({ session }: Wake, delivery?: Delivery): Promise<void> => {
    delivery?.ack()
    await store.ask(session, HoldSession, { session: refOf(session) }).catch((err: unknown) => {
      if (!host.stopping.aborted)
        log.warn(
          { err, tenant: session.tenant, session: session.id },
          'this loop could not register as the holder of a session',
        )
    })
  }

  async function drive(wake: Wake, deliveries: number, adopt: (hold: Hold) => Hold): Promise<void> {
    const { session } = wake
    const lease = memory.lease(session.tenant)
    const services = { bus, store: store.metered(lease, 'range'), roster, catalog, log, lease }
    // A turn records its version even if this loop only opens it.
    const stored = session.stored && { name: session.stored.name, version: session.stored.version }
    const withoutAgent = (): Hold => {
      const agent = { ...AgentConfig.parse({}), name: session.agent, stored }
      return adopt(new Hold(wake, { agent }, services))
    }
    try {
      if (stored && session.stored)
        stored.version = await roster.versionOf(session.tenant, session.stored)
      if (deliveries + (wake.losses ?? 0) > MAX_DELIVERIES)
        throw new DroverError(
          'INTERNAL',
          `${MAX_DELIVERIES} loops in a row died as they took up this turn`,
        )
      const name = roster.lacks(session)
      if (name !== undefined) {
        const replicas = await roster.locate(session)
        if (!replicas.some((address) => serviceAt(address) === 'agent-loop'))
          return await postpone(withoutAgent(), host.hooks, { kind: 'agent', name })
        await sleep(HAND_OVER_MS * (0.5 + Math.random()))
        return await handOver(withoutAgent(), host.hooks)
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
        return await postpone(withoutAgent(), host.hooks, { kind: 'pool', name: err.pool })
      log.error(
        { err, tenant: session.tenant, session: session.id },
        'a turn could not be driven, and ends with an error',
      )
      await abandon(withoutAgent(), host.hooks, {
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
      return delivery ? registerHolder(wake, delivery) : Promise.resolve()
    }
    const timer = setTimeout(registerHolder, HOLD_AFTER_MS, wake, delivery)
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

  rpc.serve(Notice, (wake) => void work(wake))
  rpc.serve(GetLoopWaits, ({ uids }) => {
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
          queue: bus.queues.wake,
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
