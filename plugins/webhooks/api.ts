import { callKey } from '@drover/contracts/approvals'
import { CALL } from '@drover/contracts/calls'
import { GetCap } from '@drover/contracts/caps'
import { messageOf } from '@drover/contracts/errors'
import type { EventType, SessionEvent } from '@drover/contracts/events'
import { Id } from '@drover/contracts/ids'
import { QUESTION } from '@drover/contracts/questions'
import { agentNameOf, type SessionInfo } from '@drover/contracts/sessions'
import { GetRun } from '@drover/contracts/store'
import { type WebhookPayload, WebhookType } from '@drover/contracts/webhooks'
import type { Context } from '@drover/plugin'
import { z } from 'zod'
import { Paused, Receiver, ReceiverConfig } from './receiver.ts'

export const inject = ['sessions', 'store']

export const Config = z.strictObject({
  ...ReceiverConfig.shape,
  types: z
    .array(WebhookType)
    .min(1)
    .default([
      'turn.finished',
      'approval.asked',
      'question.asked',
      'call.asked',
      'cap.warning',
      'schedule.failing',
    ]),
  tenants: z
    .array(Id)
    .optional()
    .describe('Sends only the events of these tenants. By default, of all'),
  reruns: z.boolean().default(false).describe('Also sends the events of reruns'),
  maxAttempts: z
    .int()
    .positive()
    .default(900)
    .describe(
      'Attempts for one message. The delay doubles from 0.5 s to 5 minutes, so 900 attempts take three days',
    ),
})

/** The event behind each type that comes from a session's log. */
const EVENT_TYPES: Partial<Record<WebhookType, EventType>> = {
  'turn.finished': 'turn/end',
  'run.finished': 'run/finished',
  'approval.asked': 'approval/asked',
  'question.asked': 'tool/parked',
  'cap.warning': 'cap/warned',
  'call.asked': 'tool/parked',
}

/**
 * Sends webhooks to one URL. Add a row for each receiver. Messages come from the session logs, so
 * they survive an outage of the receiver or of this service.
 */
export function apply(
  ctx: Context,
  { types, tenants, reruns, maxAttempts, ...target }: z.infer<typeof Config>,
): void {
  const { sessions, store, row, log } = ctx
  const receiver = new Receiver(target)

  /** The webhook's type and fields, or undefined if the event needs no webhook. */
  async function describe(
    event: SessionEvent,
    session: SessionInfo,
  ): Promise<[WebhookType, object] | undefined> {
    if (event.type === 'approval/asked') return ['approval.asked', event.data]
    if (event.type === 'cap/warned') {
      const cap = await store.ask(undefined, GetCap, { tenant: session.tenant, id: event.data.id })
      return ['cap.warning', { ...event.data, cap }]
    }
    if (event.type === 'tool/parked') {
      const { callId, kind, detail } = event.data
      if (kind !== QUESTION && kind !== CALL) return undefined
      return [`${kind}.asked`, { id: callKey(session, callId), ...(detail as object) }]
    }
    // A subagent's turns and runs are not reported: they are part of the parent's turn.
    if (session.parent) return undefined
    if (event.type === 'run/finished')
      return [
        'run.finished',
        await store.ask(session, GetRun, {
          tenant: session.tenant,
          id: event.data.id,
          wait: false,
        }),
      ]
    return event.type === 'turn/end'
      ? ['turn.finished', { ...event.data, snapshot: undefined }]
      : undefined
  }

  async function send(
    event: SessionEvent,
    session: SessionInfo,
    signal: AbortSignal,
  ): Promise<void> {
    const [type, fields] = (await describe(event, session)) ?? []
    if (!type || !types.includes(type)) return
    const { tenant, owner, metadata } = session
    const [agent, seq, rerun] = [agentNameOf(session), event.seq, session.rerun?.id]
    const payload: WebhookPayload = {
      type,
      timestamp: event.time,
      data: { ...fields, tenant, session: session.id, owner, seq, agent, metadata, rerun },
    }
    await receiver.post(`${session.uid}-${event.seq}`, payload, signal)
  }

  /** Has a failed message tried again, or drops it after its last attempt. */
  function retryOrDrop(error: unknown, attempt: number, about: object): void {
    if (attempt < maxAttempts || error instanceof Paused) throw error
    log.error(
      { row: row.id, ...about },
      `dropped a webhook after its last attempt: ${messageOf(error)}`,
    )
  }

  ctx.on('api/notification', async ({ id, type: name, tenant, time, attempt, data }) => {
    const type = types.find((wanted) => wanted === name)
    if (!type || (tenants && !tenants.includes(tenant))) return
    const payload = { type, timestamp: time, data: { ...data, tenant } }
    await receiver
      .post(id, payload, ctx.host.stopping)
      .catch((error: unknown) => retryOrDrop(error, attempt, { tenant, type }))
  })

  const eventTypes = new Set(types.flatMap((type) => EVENT_TYPES[type] ?? []))
  if (eventTypes.size === 0) return
  sessions.consume({
    name: `webhook-${row.id}`,
    types: [...eventTypes],
    from: 'now',
    reruns: true,
    async handle(event, { session, attempt, signal }) {
      if (tenants && !tenants.includes(session.tenant)) return
      // A cap warns only once in a period, and a rerun may be what reaches it.
      if (session.rerun && !reruns && event.type !== 'cap/warned') return
      await send(event, session, signal).catch((error: unknown) =>
        retryOrDrop(error, attempt, {
          tenant: session.tenant,
          session: session.id,
          seq: event.seq,
        }),
      )
    },
  })
}
