import { setTimeout as sleep } from 'node:timers/promises'
import { hasCode } from '@drover/contracts/errors'
import type { EventDraft } from '@drover/contracts/events'
import type { BusReply, BusRequest } from '@drover/contracts/ingress'
import { MB } from '@drover/contracts/limits'
import { userOwner } from '@drover/contracts/owners'
import type { Caller } from '@drover/contracts/store'
import { queues, STREAMS } from '@drover/contracts/subjects'
import type { Context, Delivery, Nats } from '@drover/plugin'
import { ByteBudget, derivedId } from '@drover/plugin'
import { receipt, sentBy } from '@drover/plugin/store'
import { z } from 'zod'
import type { Replies } from './replies.ts'
import { type Received, receive, refusalOf, type ValidRequest } from './request.ts'

export const inject = [
  'nats',
  'store',
  'journal',
  'intake',
  'runs',
  'approvals',
  'calls',
  'replies',
]

export const Config = z.strictObject({
  slots: z.int().positive().default(256).describe('How many requests one replica handles at once'),
})

/** NATS permissions prove a request's tenant but not its sender, so senders share a principal. */
const PRINCIPAL = 'nats'
const RETRY_MS = 500
/** Memory limit for the large requests in progress. Requests beyond it stay in the stream. */
const MEMORY = { bytes: 64 * MB, perTenant: 16 * MB }

function callerOf(
  tenant: string,
  user: string | undefined,
  traceparent: string | undefined,
): Caller {
  const owner = user && userOwner(user)
  return { tenant, principal: owner ?? PRINCIPAL, keyId: PRINCIPAL, owner, traceparent }
}

/** Handles requests from NATS. A request is acknowledged only after its reply is published. */
export function apply(
  ctx: Context & { replies: Replies },
  { slots }: z.infer<typeof Config>,
): void {
  const { nats, store, journal, intake, runs, approvals, calls, replies, host, log } = ctx
  if (host.isOneOff) return

  async function run(caller: Caller, { user: _, ...request }: BusRequest<'run'>): Promise<void> {
    const { id } = request
    const { session, seq, repeated } = await runs.start({
      caller,
      id,
      session: request.session ?? derivedId(`session of ${id}`),
      request,
    })
    // After this commit, jobs publish the replies. `announce` covers any earlier change of status.
    await journal.write(session.uid, { operation: { kind: 'subscribe' } })
    const status = repeated
      ? await runs.status(session, id)
      : { status: 'accepted', id, session: session.id, seq }
    await replies.announce(session, status as BusReply)
  }

  async function submit(
    caller: Caller,
    request: BusRequest<'cancel'>,
    event: EventDraft,
  ): Promise<void> {
    const { id, session } = request
    const receipts = [receipt(`bus ${await store.scopedKey(caller, id)}`, [event.type, request])]
    const { seq } = await intake.submit({ caller, id: session, events: [event], receipts })
    await replies.send(caller.tenant, { status: 'accepted', id, session, seq })
  }

  async function perform(caller: Caller, { kind, request }: ValidRequest): Promise<void> {
    const { tenant, principal } = caller
    switch (kind) {
      case 'run':
        return run(caller, request)
      case 'message': {
        const { content, mode, metadata, tools } = request
        return submit(caller, request, {
          type: 'inbox/added',
          data: { ...sentBy(caller), content, mode, metadata, tools },
        })
      }
      case 'cancel':
        return submit(caller, request, { type: 'cancel/requested', data: { principal } })
      case 'call': {
        const { id, call, output, error } = request
        const { session } = await calls.answer(call, { output, error }, caller)
        return replies.send(tenant, { status: 'accepted', id, session })
      }
      case 'approval': {
        const { id, user: _, approval, ...verdict } = request
        const { session } = await approvals.decide(approval, verdict, caller)
        return replies.send(tenant, { status: 'accepted', id, session })
      }
    }
  }

  async function answer(received: Received, delivery: Delivery): Promise<void> {
    const { tenant, id } = received
    if ('error' in received)
      return replies.send(tenant, { status: 'rejected', id, error: received.error })
    const traceparent = delivery.header('traceparent')?.slice(0, 128)
    try {
      await perform(callerOf(tenant, received.request.user, traceparent), received)
    } catch (err) {
      if (hasCode(err, 'UNAVAILABLE')) throw err
      const error = refusalOf(err)
      if (error.code === 'INTERNAL') log.error({ err, tenant, id }, 'a request from the bus failed')
      await replies.send(tenant, { status: 'rejected', id, error })
    }
  }

  /** The last request for each session. They run in order, so a cancel cannot overtake its run. */
  const queued = new Map<string, Promise<void>>()

  async function handle(delivery: Delivery): Promise<void> {
    const received = receive(delivery.subject, delivery.bytes)
    const session =
      'request' in received && 'session' in received.request ? received.request.session : undefined
    const key = `${received.tenant} ${session ?? received.id}`
    const done = Promise.resolve(queued.get(key))
      .then(() => answer(received, delivery))
      .catch(() => delivery.nak(RETRY_MS))
    queued.set(key, done)
    await done
    if (queued.get(key) === done) queued.delete(key)
    // Holding the slot after a failure stops an outage from redelivering the queue in a tight loop.
    if (delivery.settled && !host.stopping.aborted) await sleep(RETRY_MS)
  }

  const budget = new ByteBudget(MEMORY.bytes, MEMORY)

  /** Requeues a request unparsed if it exceeds the memory limit, so other tenants are served. */
  async function handleIfRoom(delivery: Delivery): Promise<void> {
    const lease = budget.lease(delivery.subject.split('.')[2] ?? '')
    if (!lease.tryAcquire(delivery.bytes.length))
      return delivery.nak(Math.round(RETRY_MS * (1 + 3 * Math.random())))
    await handle(delivery).finally(lease.release)
  }

  let consumer: ReturnType<Nats['consume']> | undefined
  ctx.on('service/start', () => {
    consumer = nats.consume({
      stream: STREAMS.requests,
      consumer: queues.requests.consumer,
      slots,
      handle: handleIfRoom,
    })
  })
  // NATS redelivers to another replica any request that is unanswered after `ackWaitMs`.
  ctx.on('service/drain', () =>
    Promise.race([consumer?.stop(), sleep(queues.requests.ackWaitMs, undefined, { ref: false })]),
  )
}
