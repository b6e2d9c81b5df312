import { randomUUID } from 'node:crypto'
import { Committed, Created, IdParams, listOf } from '@drover/contracts/http'
import { MessageRequest, SessionRequest } from '@drover/contracts/runs'
import {
  METADATA_PREFIX,
  refOf,
  SessionDetail,
  SessionPatch,
  SessionQueryString,
  SessionSummary,
} from '@drover/contracts/sessions'
import { GetSession, ListSessions, RenameSession, SearchSessions } from '@drover/contracts/store'
import { GetWaits } from '@drover/contracts/waiting'
import type { Context } from '@drover/plugin'
import type {} from '@drover/plugin/http'
import { z } from 'zod'

export const inject = ['http', 'agents', 'store', 'sessions']

/** Creates, lists, reads and renames sessions, sends them messages and cancels their turns. */
export function apply({ http: { app }, agents, store, sessions }: Context): void {
  app.post(
    '/v1/sessions',
    {
      schema: {
        summary: 'Create a session',
        example: { id: 'ticket-42', metadata: { customer: 'acme' } },
        body: SessionRequest,
        response: { 201: Created },
      },
    },
    async (request, reply) => {
      const { id } = (
        await agents.create(request.body, {
          caller: request.caller,
          key: request.idempotencyKey,
        })
      ).session
      return reply.code(201).header('location', `/v1/sessions/${id}`).send({ id })
    },
  )

  app.get(
    '/v1/sessions',
    {
      schema: {
        summary: 'List, filter and search sessions',
        description:
          'Each parameter `metadata.KEY=VALUE` selects the sessions whose metadata has that value.',
        querystring: SessionQueryString,
        response: { 200: listOf(SessionSummary) },
      },
    },
    ({ identity: { tenant }, query }) => {
      const filters = Object.entries(query).filter(([name]) => name.startsWith(METADATA_PREFIX))
      const metadata = Object.fromEntries(
        filters.map(([name, value]) => [name.slice(METADATA_PREFIX.length), `${value}`]),
      )
      const list = query.q?.trim() ? SearchSessions : ListSessions
      return store.ask(undefined, list, { tenant, query: { ...query, metadata } })
    },
  )

  async function detailOf(tenant: string, id: string): Promise<SessionDetail> {
    const { info, summary } = await store.ask({ tenant, id }, GetSession, { tenant, id })
    return {
      ...summary,
      waitingFor:
        summary.state === 'idle' ? [] : await store.ask(info, GetWaits, { uid: info.uid }),
    }
  }

  app.get(
    '/v1/sessions/:id',
    { schema: { summary: 'Get a session', params: IdParams, response: { 200: SessionDetail } } },
    ({ identity: { tenant }, params: { id } }) => detailOf(tenant, id),
  )

  app.patch(
    '/v1/sessions/:id',
    {
      schema: {
        summary: 'Rename a session',
        example: { title: 'Refund for order 1042' },
        params: IdParams,
        body: SessionPatch,
        response: { 200: SessionDetail },
      },
    },
    async ({ caller, params: { id }, body: { title } }) => {
      const { tenant } = caller
      await store.ask({ tenant, id }, RenameSession, { caller, id, title, key: randomUUID() })
      return detailOf(tenant, id)
    },
  )

  app.post(
    '/v1/sessions/:id/messages',
    {
      schema: {
        summary: 'Send a message',
        example: { content: 'Where is my order?' },
        params: IdParams,
        body: MessageRequest,
        response: { 202: Committed },
      },
    },
    async (request, reply) => {
      const { content, mode, metadata } = request.body
      return reply
        .code(202)
        .send(
          await agents
            .resume(request.params.id, request.caller)
            .send(content, { mode, metadata, key: request.idempotencyKey }),
        )
    },
  )

  app.post(
    '/v1/sessions/:id/cancel',
    {
      schema: {
        summary: 'Cancel the turn, and the input queued so far',
        params: IdParams,
        response: { 202: Committed },
      },
    },
    async (request, reply) => {
      return reply
        .code(202)
        .send(
          await agents
            .resume(request.params.id, request.caller)
            .cancel({ key: request.idempotencyKey }),
        )
    },
  )

  const params = IdParams.extend({ blob: z.hash('sha256') })
  app.get(
    '/v1/sessions/:id/blobs/:blob',
    { schema: { summary: 'Get the bytes of an image or a spilled result', params } },
    async ({ identity: { tenant }, params: { id, blob } }, reply) => {
      const session = refOf(await sessions.get({ tenant, id }))
      const bytes = Buffer.from(await store.blob(session, blob), 'base64')
      return reply
        .type('application/octet-stream')
        .header('x-content-type-options', 'nosniff')
        .send(bytes)
    },
  )
}
