import { setTimeout as sleep } from 'node:timers/promises'
import type { Context } from '@deepseek-ai/cordis'
import { InFlight } from '@drover/bus/in-flight'
import type { Delivery, Taker } from '@drover/bus/taker'
import { AgentConfig } from '@drover/contracts/agent'
import { DroverError, type ErrorInfo, hasCode, messageOf } from '@drover/contracts/errors'
import { refOf } from '@drover/contracts/sessions'
import { HoldSession } from '@drover/contracts/store'
import { queues } from '@drover/contracts/subjects'
import { Notice, Wake } from '@drover/contracts/work'
import type { HeldSession } from '@drover/plugin/factory'
import { serve } from '@drover/plugin/serve'
import { z } from 'zod'
import { decide } from './decide.ts'
import { Draft } from './draft.ts'
import { failTurn } from './endings.ts'
import { Hold } from './hold.ts'

export const inject = ['bus', 'store', 'roster', 'catalog', 'agentFactory']

export const Config = z.strictObject({
  slots: z.int().positive().default(4096).describe('Sessions that one replica takes from the queue at once'),
})

/** A wake-up that has led to no commit by now is put on record, so that the store watches this loop. */
const HOLD_AFTER_MS = 150

/** A wake-up that has outlived this many loops is what kills them. */
const MAX_DELIVERIES = 12
/** Wake-ups that keep coming back are spread over this long, so that the others commit before that one strikes. */
const STAGGER_MS = 400

interface Slot {
  /** Unset while the agent's plugins are being mounted. */
  hold?: Hold
  /** News that may have missed the hold's last look, and so gets a look of its own. */
  again?: Wake
  done: Promise<void>
}

/** Ends the turn that a loop could not drive, so that its caller hears of it and its input is not tried for ever. */
async function abandon(session: HeldSession, error: ErrorInfo): Promise<void> {
  const draft = new Draft(session)
  await draft.refresh()
  while (session.held) {
    const { state } = draft
    const next = state.turn ? undefined : decide(state, { now: 0, tools: [], maxParallel: 1 })
    const events = state.turn ? failTurn(state, state.turn, error) : next?.kind === 'append' ? next.events : []
    if (events.length > 0) draft.stage(events)
    else await draft.commit({ kind: 'rest' })
  }
}

/** Takes wake-ups from the queue, and has the agent factory drive each session until it lets go. */
export function apply(ctx: Context, { slots }: z.infer<typeof Config>): void {
  const { bus, store, roster, catalog, agentFactory, host, log } = ctx
  const services = { bus, store, catalog }
  const held = new InFlight<string, Slot>()
  let taker: Taker | undefined
  bus.roster('llm-gateway')

  /** The ack does not wait for the store, or an outage would count as deliveries. The store sends again what nobody holds. */
  const claim = async ({ session }: Wake, delivery?: Delivery): Promise<void> => {
    delivery?.ack()
    await store.ask(session, HoldSession, { session: refOf(session) }).catch(() => {})
  }

  async function drive(wake: Wake, deliveries: number, adopt: (hold: Hold) => Hold): Promise<void> {
    const { session } = wake
    try {
      if (deliveries + (wake.losses ?? 0) > MAX_DELIVERIES)
        throw new DroverError('INTERNAL', `${MAX_DELIVERIES} loops in a row died as they took up this turn`)
      const engagement = await roster.engage(session.agent, session)
      await agentFactory.drive(adopt(new Hold(wake, engagement, services))).finally(engagement.release)
    } catch (err) {
      if (hasCode(err, 'UNAVAILABLE') && host.stopping.aborted) return
      log.error({ err, tenant: session.tenant, session: session.id }, 'a turn could not be driven, and ends with an error')
      const agent = { ...AgentConfig.parse({}), name: session.agent }
      await abandon(adopt(new Hold(wake, { agent }, services)), {
        code: err instanceof DroverError ? err.code : 'INTERNAL',
        message: messageOf(err),
      })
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
    const slot: Slot = { done: Promise.resolve() }
    held.set(uid, slot)
    slot.done = drive(wake, delivery?.count ?? 1, (hold) => {
      slot.hold = hold
      hold.onAnswer = answered
      if (slot.again) hold.receive(slot.again)
      if (host.stopping.aborted) hold.drain()
      return hold
    })
      .catch((err: unknown) =>
        log.error({ err, tenant: wake.session.tenant, session: wake.session.id }, 'a session could not be worked on'),
      )
      .then(() => {
        answered()
        held.delete(uid)
        return slot.again && work(slot.again)
      })
    return slot.done
  }

  serve(ctx, Notice, (wake) => void work(wake))

  ctx.on('service/start', () => {
    void bus.awaitService('session-store').then(() => {
      if (!host.stopping.aborted)
        taker = bus.take({
          queue: queues.wake(host.lane),
          slots,
          async handle(delivery) {
            if (delivery.count > 2 && delivery.count <= MAX_DELIVERIES) await sleep(Math.random() * STAGGER_MS)
            return work(Wake.parse(delivery.json()), delivery)
          },
        })
    })
  })

  ctx.on('service/drain', async (deadline) => {
    void taker?.stop()
    for (const { hold } of held.values()) hold?.drain()
    deadline.addEventListener('abort', () => {
      for (const { hold } of held.values()) hold?.abortModelCall()
    })
    while (held.size > 0) await Promise.all(held.values().map(({ done }) => done))
  })
}
