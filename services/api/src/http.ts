import { parseOrThrow } from '@drover/contracts/errors'
import { GetRun } from '@drover/contracts/store'
import { type Context, runPeriodically } from '@drover/plugin'
import type { Http } from '@drover/plugin/http'
import type { RouteOptions } from 'fastify'
import { z } from 'zod'
import { createApp } from './http/app.ts'
import { addAuthentication, authenticate } from './http/authentication.ts'
import { authorize, callerOf } from './http/identity.ts'
import { OpenRequests } from './http/open-requests.ts'
import { runItems } from './http/run-items.ts'
import { sendEventStream } from './http/sse.ts'
import { findThread } from './http/threads.ts'

/** How often the credentials of waiting requests are checked for revocation or expiry. */
const RECHECK_MS = 2000
/** How long a browser may cache the answer to a CORS preflight. */
const PREFLIGHT_SECONDS = 600

/** Normalised to the form that a browser sends: lower case, no default port, no trailing slash. */
const Origin = z
  .string()
  .refine(
    (text) => /^https?:\/\/[^/?#*@]+\/?$/i.test(text) && URL.canParse(text),
    'give an origin such as https://app.example, with no path or *',
  )
  .transform((text) => new URL(text).origin)

const LingerSeconds = z.coerce.number('must be a number of seconds').min(0).default(1)

export const Config = z.strictObject({
  allowedOrigins: z
    .array(Origin)
    .default([])
    .describe('Pages on these origins may call the API from a browser (CORS)'),
})

export const inject = ['rpc', 'store', 'sessions']

/** Provides `ctx.http`, the HTTP server that other rows add their routes to. */
export async function apply(
  ctx: Context,
  { allowedOrigins }: z.infer<typeof Config>,
): Promise<void> {
  const { rpc, store, sessions, host, log } = ctx
  const app = createApp(log)
  const routes: RouteOptions[] = []
  app.addHook('onRoute', (route) => void routes.push(route))

  // CORS comes first: a preflight has no credential, and a page must be able to read a 401.
  if (allowedOrigins.length > 0) {
    app.register((await import('@fastify/cors')).default, {
      origin: allowedOrigins,
      methods: ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE'],
      exposedHeaders: '*',
      maxAge: PREFLIGHT_SECONDS,
    })
  }
  addAuthentication(ctx, app)

  const linger = host.env.DROVER_LINGER_SECONDS?.trim() || undefined
  const requests = new OpenRequests(
    parseOrThrow(LingerSeconds, linger, 'INVALID_CONFIG', 'DROVER_LINGER_SECONDS') * 1000,
  )
  runPeriodically(ctx, RECHECK_MS, 'checking the credentials of open requests', () =>
    requests.abortUnauthorized((token) => authenticate(host, token)),
  )

  ctx.provide('http', {
    app,
    routes,
    authorize: ({ identity, headers }, scope, ownScope) =>
      callerOf({ identity: authorize(identity, scope, ownScope), headers }),
    admit: (sender) => host.hooks.serial('api/admit', undefined, sender),
    signalOf: (reply) => requests.signalOf(reply),
    sendEventStream: (reply, events) => sendEventStream(reply, events, requests.signalOf(reply)),
    async waitForRun(reply, run) {
      if (run.status === 'finished') return run
      const { tenant } = reply.request.identity
      const session = { tenant, id: run.session }
      const params = { tenant, id: run.id, wait: true }
      return store.ask(session, GetRun, params, requests.signalOf(reply))
    },
    followRun(reply, { session, run, after, wait = true, signal = requests.signalOf(reply) }) {
      const { lease, request } = reply
      const { caller } = request
      async function* batches() {
        const info =
          typeof session === 'string'
            ? await sessions.get({ tenant: caller.tenant, id: session }, caller)
            : session
        yield* wait
          ? sessions.follow(info, { after, deltas: true, signal, lease })
          : store.metered(lease).pages(info, { after }, signal)
      }
      return runItems(batches(), run)
    },
    findThread: (caller, threadId) => findThread(sessions, caller, threadId),
  } satisfies Http)

  const stores = rpc.replicas('session-store')
  let started = false
  ctx.on('service/ready', () =>
    stores.members.length > 0 ? undefined : 'no session-store is reachable',
  )
  ctx.on('service/start', async () => {
    await app.ready()
    started = true
  })
  ctx.on('service/request', (request, response) => {
    if (!started || !requests.add(request, response)) return false
    app.routing(request, response)
    return true
  })
  ctx.on('service/drain', (deadline) => requests.drain(deadline))
}
