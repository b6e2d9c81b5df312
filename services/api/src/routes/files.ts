import { posix } from 'node:path'
import { Readable } from 'node:stream'
import { DroverError } from '@drover/contracts/errors'
import { FileEntry, FilePage, FileParams, FileQuery } from '@drover/contracts/files'
import { IdParams } from '@drover/contracts/http'
import type { Context } from '@drover/plugin'
import type {} from '@drover/plugin/http'
import { BuiltInFileSystem } from '@drover/workspace/local-fs'
import { refuseIfPreparing } from '@drover/workspace/preparing'
import type { FastifyRequest } from 'fastify'
import type { ZodTypeProvider } from 'fastify-type-provider-zod'
import { z } from 'zod'

export const Config = z.strictObject({
  uploadMegabytes: z
    .int()
    .positive()
    .default(256)
    .describe('The largest file that can be uploaded'),
})

/** A model may have written the file, so these headers stop a browser from running it. */
function downloadHeaders(path: string, size: number): Record<string, string | number> {
  const name = encodeURIComponent(posix.basename(path)).replace(
    /['()*]/g,
    (sign) => `%${sign.charCodeAt(0).toString(16)}`,
  )
  return {
    'content-type': 'application/octet-stream',
    'content-length': size,
    'content-disposition': `attachment; filename*=UTF-8''${name}`,
    'content-security-policy': "default-src 'none'; sandbox",
    'x-content-type-options': 'nosniff',
    'cache-control': 'no-store',
  }
}

/**
 * The request's body as a stream. Throws `TOO_LARGE` at once if `Content-Length` is over the limit,
 * and otherwise when the stream passes it.
 */
function bodyOf({ raw, headers }: FastifyRequest, maxBytes: number): AsyncIterable<Uint8Array> {
  const check = (bytes: number): void => {
    if (bytes > maxBytes)
      throw new DroverError(
        'TOO_LARGE',
        `the file is larger than the ${maxBytes} bytes that an upload may have`,
      )
  }
  check(Number(headers['content-length'] ?? 0))
  return (async function* () {
    let bytes = 0
    for await (const chunk of raw.iterator({ destroyOnReturn: false })) {
      bytes += chunk.length
      check(bytes)
      yield chunk
    }
  })()
}

export const inject = ['http', 'sessions', 'workspaces', 'workspaceHistory', 'fs']

/** Lists, downloads, uploads and deletes the files of a session's workspace. */
export function apply(
  { http, sessions, workspaces, workspaceHistory, fs }: Context,
  config: z.infer<typeof Config>,
): void {
  http.app.get(
    '/v1/sessions/:id/files',
    {
      schema: {
        summary: 'List a folder of the workspace',
        params: IdParams,
        querystring: FileQuery,
        response: { 200: FilePage },
      },
    },
    async ({ identity: { tenant }, params: { id }, query: { path, after, limit } }) => {
      const rest = await fs.list(workspaces.of(await sessions.get({ tenant, id })), path, {
        after,
        limit: limit + 1,
      })
      return {
        items: rest.slice(0, limit),
        next: (rest.length > limit && rest[limit - 1]?.path) || null,
      }
    },
  )

  http.app.get(
    '/v1/sessions/:id/files/*',
    { schema: { summary: 'Download a file of the workspace, as bytes', params: FileParams } },
    async ({ identity: { tenant }, params }, reply) => {
      const workspace = workspaces.of(await sessions.get({ tenant, id: params.id }))
      if (!(fs instanceof BuiltInFileSystem)) refuseIfPreparing(workspace)
      const file = await fs.open(workspace, params['*'] || '.')
      const body = Readable.from(file.chunks, { objectMode: false }).once(
        'close',
        () => void file.close(),
      )
      return reply.headers(downloadHeaders(file.path, file.size)).send(body)
    },
  )

  http.app.delete(
    '/v1/sessions/:id/files/*',
    {
      schema: {
        summary: 'Delete a file or a whole folder of the workspace',
        params: FileParams,
        response: { 204: z.undefined() },
      },
    },
    async ({ identity: { tenant }, params }, reply) => {
      const workspace = workspaces.of(await sessions.get({ tenant, id: params.id }))
      if (workspace.host || !(fs instanceof BuiltInFileSystem))
        throw new DroverError(
          'CONFLICT',
          "only a command can delete files in a user's directory, or with another provider",
        )
      await fs.committed.delete(workspace, params['*'])
      return reply.code(204).send(undefined)
    },
  )

  http.app.register(async (uploads) => {
    // The body is the file's content, whatever its Content-Type.
    uploads.removeAllContentTypeParsers()
    uploads.addContentTypeParser('*', (_request, _body, done) => done(null))
    uploads.withTypeProvider<ZodTypeProvider>().put(
      '/v1/sessions/:id/files/*',
      {
        schema: {
          summary: 'Upload a file to the workspace, as bytes',
          example: 'report.csv',
          params: FileParams,
          response: { 200: FileEntry },
        },
      },
      async (request, reply) => {
        try {
          const body = bodyOf(request, config.uploadMegabytes * 2 ** 20)
          const session = await sessions.get({
            tenant: request.identity.tenant,
            id: request.params.id,
          })
          const workspace = workspaces.of(session)
          const signal = http.signalOf(reply)
          return await workspaceHistory.record(session, () =>
            fs.write(workspace, request.params['*'] || '.', body, { signal }),
          )
        } finally {
          // Discard the rest of the body, or a client that is still sending would not read the
          // reply.
          request.raw.resume()
        }
      },
    )
  })
}
