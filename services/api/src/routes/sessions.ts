import type { Context } from '@deepseek-ai/cordis'
import { IdParams } from '@drover/contracts/http'
import { MessageRequest, SessionRequest } from '@drover/contracts/runs'
import { SessionQuery } from '@drover/contracts/sessions'
import { GetSession, ListSessions } from '@drover/contracts/store'
import { callerOf, idempotencyKey } from '../http.ts'

export const inject = ['http', 'agents', 'store']

export function apply({ http: { app }, agents, store }: Context): void {
  app.post('/v1/sessions', { schema: { body: SessionRequest } }, async (request, reply) => {
    const { id } = (await agents.create(request.body, { caller: callerOf(request), key: idempotencyKey(request) })).session
    return reply.code(201).header('location', `/v1/sessions/${id}`).send({ id })
  })

  app.get('/v1/sessions', { schema: { querystring: SessionQuery } }, ({ identity: { tenant }, query }) =>
    store.ask(undefined, ListSessions, { tenant, query }),
  )

  app.get('/v1/sessions/:id', { schema: { params: IdParams } }, async ({ identity: { tenant }, params: { id } }) => {
    return (await store.ask({ tenant, id }, GetSession, { tenant, id })).summary
  })

  app.post('/v1/sessions/:id/messages', { schema: { params: IdParams, body: MessageRequest } }, async (request, reply) => {
    const { content, mode, metadata } = request.body
    return reply
      .code(202)
      .send(
        await agents.resume(request.params.id, callerOf(request)).send(content, { mode, metadata, key: idempotencyKey(request) }),
      )
  })

  app.post('/v1/sessions/:id/cancel', { schema: { params: IdParams } }, async (request, reply) => {
    return reply
      .code(202)
      .send(await agents.resume(request.params.id, callerOf(request)).cancel({ key: idempotencyKey(request) }))
  })
}
