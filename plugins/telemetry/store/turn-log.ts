import type { SessionEvent } from '@drover/contracts/events'
import { agentNameOf, type SessionInfo } from '@drover/contracts/sessions'
import type { Context } from '@drover/plugin'
import { lastEvent } from '@drover/plugin/store'
import { traceOf } from '@drover/session/trace'

export const inject = ['persistence']

/**
 * Logs a line when a turn starts or fails, with its tenant, session and trace id. The lines hold no
 * message content.
 */
export function apply(ctx: Context): void {
  const { persistence, host, log } = ctx
  // `drover run` prints its own turn.
  if (host.isOneOff) return

  async function report(
    session: SessionInfo,
    event: SessionEvent<'turn/start' | 'turn/end'>,
  ): Promise<void> {
    const start =
      event.type === 'turn/start'
        ? event
        : await lastEvent(persistence, session, 'turn/start', event.seq)
    const trace = start && traceOf(session.uid, start.data)
    const ids = {
      tenant: session.tenant,
      session: session.id,
      turn: event.data.turn,
      trace_id: trace?.traceId,
    }
    if (event.type === 'turn/start')
      log.info({ ...ids, agent: agentNameOf(session) }, 'a turn started')
    else log.warn({ ...ids, code: event.data.error?.code }, 'a turn ended with an error')
  }

  ctx.on('store/committed', ({ operation, after, events }) => {
    if (operation.kind !== 'decision') return
    for (const event of events) {
      if (
        event.type === 'turn/start' ||
        (event.type === 'turn/end' && event.data.reason === 'error')
      )
        report(after.info, event).catch(() => {})
    }
  })
}
