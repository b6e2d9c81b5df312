import { randomUUID } from 'node:crypto'
import { Readable } from 'node:stream'
import type { Context } from '@deepseek-ai/cordis'
import { DroverError, hasCode } from '@drover/contracts/errors'
import { IdParams } from '@drover/contracts/http'
import { refOf, type SessionRef } from '@drover/contracts/sessions'
import { GetBlob, GetHeads } from '@drover/contracts/store'
import { type BlobLine, IMPORT_BYTES, ImportQuery, ImportSession, JSON_LINES, ListBlobs } from '@drover/contracts/transfer'
import { callerOf, idempotencyKey } from '../http.ts'

export const inject = ['http', 'sessions', 'store']

/** A session as JSON Lines, out and in. */
export function apply({ http: { app }, sessions, store }: Context): void {
  async function* lines(session: SessionRef): AsyncGenerator<string> {
    for await (const page of store.pages(session)) yield page.map((event) => `${JSON.stringify(event)}\n`).join('')
    for (const blob of await store.ask(session, ListBlobs, session)) {
      const data = await store.ask(session, GetBlob, { session, blob }).catch((error: unknown) => {
        if (!hasCode(error, 'NOT_FOUND')) throw error
      })
      if (typeof data === 'string') yield `${JSON.stringify({ blob, data } satisfies BlobLine)}\n`
    }
    // Breaking the connection is the only way left to say that the export is not whole.
    if (!(session.uid in (await store.ask(session, GetHeads, { uids: [session.uid] }))))
      throw new DroverError('SESSION_NOT_FOUND', `the session "${session.id}" was deleted`)
  }

  app.get(
    '/v1/sessions/:id/export',
    { schema: { summary: 'Export a session as JSON Lines', params: IdParams } },
    async ({ identity: { tenant }, params: { id } }, reply) => {
      const session = refOf(await sessions.get({ tenant, id }))
      reply.type(JSON_LINES).header('content-disposition', `attachment; filename="${id}.jsonl"`)
      return reply.send(Readable.from(lines(session), { objectMode: false }))
    },
  )

  // JSON Lines has no one media type, so this route reads any body as text.
  app.register(async (scope: typeof app) => {
    scope.removeAllContentTypeParsers()
    scope.addContentTypeParser('*', { parseAs: 'string' }, (_request, body, done) => done(null, body))
    scope.post(
      '/v1/sessions/import',
      {
        bodyLimit: IMPORT_BYTES,
        schema: { summary: 'Make a session from an export', querystring: ImportQuery, response: { 201: IdParams } },
      },
      async (request, reply) => {
        const { id } = await store.ask(undefined, ImportSession, {
          ...request.query,
          caller: callerOf(request),
          key: idempotencyKey(request) ?? randomUUID(),
          text: String(request.body ?? ''),
        })
        return reply.code(201).header('location', `/v1/sessions/${id}`).send({ id })
      },
    )
  })
}
