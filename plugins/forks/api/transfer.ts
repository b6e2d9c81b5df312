import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import type { OutgoingHttpHeaders } from 'node:http'
import { DroverError, hasCode } from '@drover/contracts/errors'
import {
  type BlobLine,
  IMPORT_BYTES,
  ImportQuery,
  ImportSession,
  JSON_LINES,
  ListBlobs,
} from '@drover/contracts/forks'
import { IdParams } from '@drover/contracts/http'
import { LIMITS } from '@drover/contracts/limits'
import { refOf, type SessionRef } from '@drover/contracts/sessions'
import { GetHeads } from '@drover/contracts/store'
import type { Context, Lease } from '@drover/plugin'
import type {} from '@drover/plugin/http'

export const inject = ['http', 'sessions', 'store']

/** Adds the routes that export a session as JSON Lines, and import one. */
export function apply({ http: { app, signalOf }, sessions, store }: Context): void {
  /** `write` must resolve only once the client has read the lines. */
  async function exportTo(
    write: (lines: object[]) => Promise<void>,
    session: SessionRef,
    lease?: Lease,
  ): Promise<void> {
    for await (const page of store.metered(lease).pages(session)) await write(page.splice(0))
    for (const blob of await store.ask(session, ListBlobs, session)) {
      // A blob's size is not known until it is loaded.
      await lease?.acquire(LIMITS.bodyBytes)
      await store.blob(session, blob).then(
        (data) => write([{ blob, data } satisfies BlobLine]),
        (error: unknown) => (hasCode(error, 'NOT_FOUND') ? undefined : Promise.reject(error)),
      )
    }
    if (!(session.uid in (await store.ask(session, GetHeads, { uids: [session.uid] }))))
      throw new DroverError('SESSION_NOT_FOUND', `the session "${session.id}" was deleted`)
  }

  app.get(
    '/v1/sessions/:id/export',
    { schema: { summary: 'Export a session as JSON Lines', params: IdParams } },
    async ({ identity: { tenant }, params: { id } }, reply) => {
      const session = refOf(await sessions.get({ tenant, id }))
      const { raw, lease } = reply
        .type(JSON_LINES)
        .header('content-disposition', `attachment; filename="${id}.jsonl"`)
      const signal = signalOf(reply)
      const write = async (lines: object[]): Promise<void> => {
        if (!raw.headersSent)
          reply.hijack().raw.writeHead(200, reply.getHeaders() as OutgoingHttpHeaders)
        const text = lines.map((line) => `${JSON.stringify(line)}\n`).join('')
        lease?.cover(text.length)
        if (!raw.write(text)) await once(raw, 'drain', { signal })
        lease?.release()
      }
      await exportTo(write, session, lease).then(
        () => raw.end(),
        // After the headers, only a broken connection can show that the export is incomplete.
        (error: unknown) => (raw.headersSent ? raw.destroy() : Promise.reject(error)),
      )
    },
  )

  // JSON Lines has no standard media type, so this route reads any body as text.
  app.register(async (scope: typeof app) => {
    scope.removeAllContentTypeParsers()
    scope.addContentTypeParser('*', { parseAs: 'string' }, (_request, body, done) =>
      done(null, body),
    )
    scope.post(
      '/v1/sessions/import',
      {
        bodyLimit: IMPORT_BYTES,
        schema: {
          summary: 'Create a session from an export',
          example: 'session.jsonl',
          querystring: ImportQuery,
          response: { 201: IdParams },
        },
      },
      async (request, reply) => {
        const { id } = await store.ask(undefined, ImportSession, {
          ...request.query,
          caller: request.caller,
          key: request.idempotencyKey ?? randomUUID(),
          text: String(request.body ?? ''),
        })
        return reply.code(201).header('location', `/v1/sessions/${id}`).send({ id })
      },
    )
  })
}
