import type { ServerResponse } from 'node:http'
import type { Socket } from 'node:net'
import type { Context } from '@deepseek-ai/cordis'
import { DroverError, describeIssues } from '@drover/contracts/errors'
import { ALL_SESSIONS, type Identity, type KeyScope } from '@drover/contracts/http'
import { numberProblem } from '@drover/contracts/json'
import { LIMITS } from '@drover/contracts/limits'
import { USER_HEADER } from '@drover/contracts/owners'
import { type Caller, GetRun } from '@drover/contracts/store'
import type { FinishedRun, Http } from '@drover/plugin/http'
import { scopedKey } from '@drover/runtime/agents'
import { withCaller, withoutCaller } from '@drover/runtime/request-caller'
import { runPeriodically } from '@drover/runtime/serve'
import Fastify, {
  type FastifyContextConfig,
  type FastifyReply,
  type FastifyRequest,
  type RouteOptions,
} from 'fastify'
import type { ZodTypeProvider } from 'fastify-type-provider-zod'
import { z } from 'zod'
import { actingIdentity, authorize } from './identity.ts'
import { problemOf, sendProblem } from './problems.ts'
import { runItems } from './run-items.ts'
import { sendEventStream } from './sse.ts'
import { findThread } from './threads.ts'

declare module 'fastify' {
  interface FastifyRequest {
    /** An end user's Idempotency-Key, made its own. Read it with `idempotencyKey`. */
    scopedKey?: string
  }
}

/** A stream must not outlive its key's revocation, or its token's expiry. */
const RECHECK_MS = 2000
const PREFLIGHT_SECONDS = 600

function createApp() {
  return Fastify({
    bodyLimit: LIMITS.bodyBytes,
    // Longer than any id, so that the schema is what refuses one, with the reason.
    routerOptions: { maxParamLength: 2048 },
    frameworkErrors: (error, _request, reply) =>
      void sendProblem(reply as FastifyReply, problemOf(error)),
  }).withTypeProvider<ZodTypeProvider>()
}

export function scopeOf(
  method: string,
  config: FastifyContextConfig | undefined,
): KeyScope | 'public' {
  return config?.scope ?? (method === 'GET' || method === 'HEAD' ? 'read' : 'run')
}

function tokenOf({ headers }: FastifyRequest): string | undefined {
  return /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1]
}

/** Node never closes a pipelined response that still waits for its connection, so whatever it holds would stay held. */
function closeWith(socket: Socket, response: ServerResponse): void {
  const close = (): void => void response.destroy().emit('close')
  socket.setMaxListeners(0).once('close', close)
  response.once('socket', () => socket.off('close', close))
}

export function callerOf({
  identity,
  headers,
}: Pick<FastifyRequest, 'identity' | 'headers'>): Caller {
  const { tenant, principal, keyId, claims, owner, agents, scopes } = identity
  const { traceparent } = headers
  return {
    tenant,
    principal,
    keyId,
    claims,
    owner,
    allSessions: scopes.includes(ALL_SESSIONS) || undefined,
    agents,
    traceparent:
      typeof traceparent === 'string' && traceparent.length <= 128 ? traceparent : undefined,
  }
}

export function idempotencyKey(request: FastifyRequest): string | undefined {
  const key = request.scopedKey ?? request.headers['idempotency-key']
  if (key === undefined || (typeof key === 'string' && key.length > 0 && key.length <= 255))
    return key
  throw new DroverError('INVALID_REQUEST', 'Idempotency-Key must be 1 to 255 characters')
}

/** A misspelt filter must not pass for no filter. A schema that says what to do with unknown keys is left alone. */
function withoutUnknownKeys(query: unknown = z.object({})): unknown {
  return query instanceof z.ZodObject && !query.def.catchall ? query.strict() : query
}

/** As a browser sends it: in lower case, with no default port and no closing slash. */
const Origin = z
  .string()
  .refine(
    (text) => /^https?:\/\/[^/?#*@]+\/?$/i.test(text) && URL.canParse(text),
    'give an origin such as https://app.example, with no path or *',
  )
  .transform((text) => new URL(text).origin)

export const Config = z.strictObject({
  allowedOrigins: z
    .array(Origin)
    .default([])
    .describe('Pages on these origins may call the API from a browser (CORS)'),
})

export const inject = ['bus', 'store', 'sessions', 'agents']

/** The HTTP application that other rows add routes to. Every route needs a credential, unless it says otherwise. */
export async function apply(
  ctx: Context,
  { allowedOrigins }: z.infer<typeof Config>,
): Promise<void> {
  const { bus, store, sessions, agents, host, log } = ctx
  const app = createApp()
  const open = new Set<ServerResponse>()
  /** Requests that wait or stream, with the token that each came with. */
  const waiting = new Map<AbortController, string | undefined>()
  const authenticate = async (token: string): Promise<Identity | undefined> =>
    host.hooks.waterfall('api/authenticate', undefined, token, async () => undefined)
  let serving = false

  app.setValidatorCompiler<z.ZodType>(({ schema, httpPart }) => (data) => {
    // A POST with nothing to say may have no body at all.
    const { success, data: value, error } = schema.safeParse(data ?? {})
    return success
      ? { value }
      : { error: new DroverError('INVALID_REQUEST', `${httpPart}: ${describeIssues(error)}`) }
  })
  app.setSerializerCompiler(() => (data) => JSON.stringify(data))
  const parseBody = app.getDefaultJsonParser('error', 'ignore')
  app.removeAllContentTypeParsers()
  app.addContentTypeParser<string>(
    'application/json',
    { parseAs: 'string' },
    (request, body, done) => {
      if (body === '') return done(null)
      parseBody(request, body, (error, value) => {
        const problem = error ? undefined : numberProblem(body)
        done(problem ? new DroverError('INVALID_REQUEST', `body: ${problem}`) : error, value)
      })
    },
  )

  app.setErrorHandler((error: Error & { code?: string }, request, reply) => {
    const problem = problemOf(error)
    if (problem.code === 'INTERNAL')
      log.error({ err: error, route: request.routeOptions.url }, 'a request failed')
    if (error.code === 'FST_ERR_CTP_BODY_TOO_LARGE') {
      problem.detail = `the body is larger than the ${request.routeOptions.bodyLimit} bytes that this route takes`
      // Closing now would reset a client that is still sending, and it would never see this answer.
      reply.removeHeader('connection')
    }
    if (error.code === 'FST_ERR_CTP_INVALID_MEDIA_TYPE')
      problem.detail = 'send the body as JSON, with Content-Type: application/json'
    const { extendProblem } = request.routeOptions.config
    const extra = problem.code === 'INTERNAL' ? undefined : extendProblem?.(problem)
    return sendProblem(reply, { ...problem, ...extra })
  })
  app.setNotFoundHandler(({ method, url }) => {
    throw new DroverError('NOT_FOUND', `there is no route ${method} ${url.split('?')[0]}`)
  })

  // Before authentication: a preflight has no credential, and a page must be able to read a refusal.
  if (allowedOrigins.length > 0) {
    app.register((await import('@fastify/cors')).default, {
      origin: allowedOrigins,
      methods: ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE'],
      exposedHeaders: '*',
      maxAge: PREFLIGHT_SECONDS,
    })
  }

  const routes: RouteOptions[] = []
  app.addHook('onRoute', (route) => {
    if (route.schema)
      route.schema = { ...route.schema, querystring: withoutUnknownKeys(route.schema.querystring) }
    routes.push(route)
  })

  async function identify(request: FastifyRequest): Promise<void> {
    const { config, url = request.url } = request.routeOptions
    const scope = scopeOf(request.method, config)
    if ((scope === 'public' || request.is404) && !url.startsWith('/v1')) return
    const token = tokenOf(request)
    if (!token)
      throw new DroverError('UNAUTHORIZED', 'send an API key, as Authorization: Bearer KEY')
    const credential = await authenticate(token)
    if (!credential) throw new DroverError('UNAUTHORIZED', 'the API key is not valid')
    if (scope === 'public') throw new DroverError('FORBIDDEN', 'a route under /v1 cannot be public')
    const identity = actingIdentity(credential, request.headers[USER_HEADER.toLowerCase()])
    request.identity = authorize(identity, scope, config.ownScope)
    const key = identity.owner && idempotencyKey(request)
    if (key) request.scopedKey = await scopedKey(store, identity, key)
  }

  function asCaller(request: FastifyRequest, _reply: FastifyReply, next: () => void): void {
    withCaller(request.identity?.owner === undefined ? undefined : callerOf(request), next)
  }

  app.decorateRequest('identity')
  app.decorateRequest('scopedKey')
  app.decorateRequest('caller', {
    getter() {
      return callerOf(this)
    },
  })
  app.decorateRequest('idempotencyKey', {
    getter() {
      return idempotencyKey(this)
    },
  })
  app.addHook('onRequest', (request) => withoutCaller(() => identify(request)))
  app.addHook('onRequest', asCaller)
  // Again, because the body arrives in the context of its socket.
  app.addHook('preValidation', asCaller)

  const http: Http = {
    authorize: ({ identity, headers }, scope, ownScope) =>
      callerOf({ identity: authorize(identity, scope, ownScope), headers }),
    sendEventStream: (reply, events) => sendEventStream(reply, events, http.signalOf(reply)),
    async waitForRun(reply, run) {
      if (run.status === 'finished') return run
      const { tenant } = reply.request.identity
      const params = { tenant, id: run.id, wait: true }
      return (await store.ask(
        { tenant, id: run.session },
        GetRun,
        params,
        http.signalOf(reply),
      )) as FinishedRun
    },
    followRun(reply, { session, run, after, signal = http.signalOf(reply) }) {
      const options = { after, deltas: true, signal, lease: reply.lease }
      return runItems(agents.resume(session, reply.request.caller).follow(options), run)
    },
    findThread: (caller, threadId) => findThread(sessions, caller, threadId),
    app,
    routes,
    signalOf({ raw, request }) {
      const controller = new AbortController()
      const abort = (): void =>
        controller.abort(
          new DroverError(
            'UNAVAILABLE',
            'this replica is stopping. Accepted work goes on: repeat the request',
          ),
        )
      waiting.set(controller, tokenOf(request))
      if (raw.destroyed) abort()
      raw.once('close', () => {
        waiting.delete(controller)
        if (!raw.writableFinished) abort()
      })
      return controller.signal
    },
  }
  ctx.provide('http', http)

  runPeriodically(ctx, RECHECK_MS, "the check of open requests' keys", async () => {
    for (const [token, requests] of Map.groupBy(waiting, ([, token]) => token)) {
      if (!token || (await authenticate(token))) continue
      for (const [controller] of requests)
        controller.abort(
          new DroverError('UNAUTHORIZED', 'the API key is no longer valid. Accepted work goes on'),
        )
    }
  })

  const stores = bus.replicas('session-store')
  ctx.on('service/ready', () =>
    stores.members.length > 0 ? undefined : 'no session-store is reachable',
  )
  ctx.on('service/start', async () => {
    await app.ready()
    serving = true
  })
  ctx.on('service/request', (request, response) => {
    if (!serving) return false
    if (!response.socket) closeWith(request.socket, response)
    open.add(response)
    response.once('close', () => open.delete(response))
    app.routing(request, response)
    return true
  })
  ctx.on('service/drain', async (deadline) => {
    serving = false
    deadline.addEventListener('abort', () => {
      for (const controller of waiting.keys())
        controller.abort(
          new DroverError(
            'UNAVAILABLE',
            'this replica is stopping. Accepted work goes on: repeat the request',
          ),
        )
    })
    await Promise.all(
      [...open].map((response) => new Promise((resolve) => response.once('close', resolve))),
    )
  })
}
