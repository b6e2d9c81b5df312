import { Readable } from 'node:stream'
import { DroverError } from '@drover/contracts/errors'
import { LIMITS, MB } from '@drover/contracts/limits'
import { ByteBudget } from '@drover/kernel/byte-budget'
import type { Context } from '@drover/plugin'
import type {} from '@drover/plugin/http'
import type { FastifyReply, FastifyRequest } from 'fastify'
import { z } from 'zod'

export const Config = z.strictObject({
  megabytes: z
    .int()
    .positive()
    .default(128)
    .describe('Memory for the large bodies of open requests. One tenant may use three quarters'),
  waitSeconds: z
    .number()
    .positive()
    .default(30)
    .describe('How long a large body waits for memory before its request gets 429'),
})

/**
 * Bodies that are still arriving have a separate budget, so that slow senders block nobody else.
 */
const ARRIVING = { bytes: 128 * MB, perTenant: 16 * MB }
/** While other bodies wait for memory, a sender slower than this is disconnected. */
const MIN_BYTES_PER_SECOND = 64 * 1024
const CHECK_SECONDS = 10

export const inject = ['http']

/** Limits the memory of request bodies. A large body is not read until there is memory for it. */
export function apply(
  { http: { app } }: Context,
  { megabytes, waitSeconds }: z.infer<typeof Config>,
): void {
  const arriving = new ByteBudget(ARRIVING.bytes, ARRIVING)
  const open = new ByteBudget(megabytes * MB, { perTenant: 0.75 * megabytes * MB })

  async function* metered(
    request: FastifyRequest,
    reply: FastifyReply,
    payload: Readable,
    expected: number,
  ) {
    const tenant = request.identity?.tenant ?? ''
    const waiting = new AbortController()
    const [arrival, lease] = [
      arriving.lease(tenant, waiting.signal),
      open.lease(tenant, waiting.signal),
    ]
    reply.raw.once('close', () => {
      waiting.abort(new DroverError('INVALID_REQUEST', 'the connection was closed'))
      arrival.release()
      lease.release()
    })
    const wait = (acquiring: Promise<void>): Promise<void> => {
      const timer = setTimeout(() => waiting.abort(overloaded()), waitSeconds * 1000)
      return acquiring.finally(() => clearTimeout(timer))
    }

    let [received, checked] = [0, 0]
    let paceCheck: NodeJS.Timeout | undefined
    const checkPace = (): void => {
      if (arriving.isContended(tenant) && received - checked < CHECK_SECONDS * MIN_BYTES_PER_SECOND)
        request.raw.destroy()
      checked = received
    }
    try {
      for await (const chunk of payload.iterator({ destroyOnReturn: false })) {
        received += chunk.length
        if (received > LIMITS.smallBytes && !paceCheck) {
          await wait(arrival.acquire(expected))
          paceCheck = setInterval(checkPace, CHECK_SECONDS * 1000)
        }
        yield chunk
      }
      clearInterval(paceCheck)
      await wait(lease.acquire(received))
      if (lease.held)
        request.dropBody = () => {
          request.body = undefined
          lease.release()
        }
    } finally {
      clearInterval(paceCheck)
      arrival.release()
      // Discard the rest of the body, or a client that is still sending would not read the reply.
      payload.resume()
    }
  }

  app.decorateRequest('dropBody')
  app.addHook('preParsing', (request, reply, payload, done) => {
    const { 'content-length': length = 0, 'transfer-encoding': chunked } = request.headers
    const expected = chunked ? request.routeOptions.bodyLimit : Number(length)
    if (expected <= LIMITS.smallBytes) return done()
    // A body is counted only as it is read, so a route that streams to disk uses no budget.
    const body = Readable.from(metered(request, reply, payload, expected), { objectMode: false })
    // The parser stops listening once a body is too large, and the stream may fail after that.
    done(
      null,
      body.on('error', () => {}),
    )
  })
  app.addHook('onError', (_request, reply, error, done) => {
    // Closing the connection would reset a client that is still sending.
    if (error instanceof DroverError && error.code === 'OVERLOADED')
      reply.removeHeader('connection')
    done()
  })
}

function overloaded(): DroverError {
  return new DroverError(
    'OVERLOADED',
    'too many large requests are open. Nothing was accepted: send the request again later',
  )
}
