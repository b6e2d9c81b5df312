import { parseOrThrow } from '@drover/contracts/errors'
import type { SessionEvent } from '@drover/contracts/events'
import { EventsQuery, IdParams, SeqText } from '@drover/contracts/http'
import type { Delta } from '@drover/contracts/live'
import { refOf } from '@drover/contracts/sessions'
import { GetSession } from '@drover/contracts/store'
import type { Context } from '@drover/plugin'
import type {} from '@drover/plugin/http'
import { rebuildRequest } from '@drover/runtime/history'
import { sendEventStream } from '../http/sse.ts'
import { LogPages } from './log-pages.ts'

export const inject = ['http', 'sessions', 'store']

function frames(batch: (SessionEvent | Delta)[]): string {
  return batch
    .map((item) => `${'seq' in item ? `id: ${item.seq}\n` : ''}data: ${JSON.stringify(item)}\n\n`)
    .join('')
}

/** Serves a session's log as pages or as server-sent events, and its past model requests. */
export function apply({ http: { app, signalOf }, sessions, store, host }: Context): void {
  const pages = new LogPages(store)

  app.get(
    '/v1/sessions/:id/events',
    {
      schema: {
        summary: "Read a session's events, as pages or as a stream",
        description: 'With `Accept: text/event-stream`, it follows the log and adds live deltas.',
        params: IdParams,
        querystring: EventsQuery,
      },
    },
    async ({ identity, params, query, headers }, reply) => {
      const name = { tenant: identity.tenant, id: params.id }
      const { info, summary } = await store.ask(name, GetSession, name)
      const session = refOf(info)
      if (!headers.accept?.toLowerCase().includes('text/event-stream')) {
        const { json, next } = await pages.read(
          session,
          summary.head,
          query.after,
          query.limit,
          reply.lease,
        )
        return reply.type('application/json').send(`{"items":${json},"next":${next}}`)
      }
      const resume = headers['last-event-id']
      const after = resume
        ? parseOrThrow(SeqText, resume, 'INVALID_REQUEST', 'Last-Event-ID')
        : query.after
      const signal = AbortSignal.any([signalOf(reply), host.stopping])
      // This stream ends at a shutdown, and its client must not then reconnect on the same socket.
      reply.header('connection', 'close')
      return sendEventStream(
        reply,
        sessions.follow(session, { after, deltas: true, signal, lease: reply.lease }),
        signal,
        frames,
      )
    },
  )

  app.get(
    '/v1/sessions/:id/requests/:seq',
    {
      schema: {
        summary: 'Rebuild the request that the model was sent',
        params: IdParams.extend({ seq: SeqText }),
      },
    },
    async ({ identity, params: { id, seq } }, { lease }) =>
      rebuildRequest(
        store.metered(lease, 'range'),
        await sessions.get({ tenant: identity.tenant, id }),
        seq,
      ),
  )
}
