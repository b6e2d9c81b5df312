import { DroverError, describeIssues, retryAfterOf } from '@drover/contracts/errors'
import { numberProblem } from '@drover/contracts/json'
import { LIMITS } from '@drover/contracts/limits'
import type { Context } from '@drover/plugin'
import type { HttpApp } from '@drover/plugin/http'
import Fastify, { type FastifyReply } from 'fastify'
import type { ZodTypeProvider } from 'fastify-type-provider-zod'
import { z } from 'zod'
import { problemOf, sendProblem } from './problems.ts'

/** Creates a Fastify app that parses JSON, validates with zod and sends errors as problems. */
export function createApp(log: Context['log']): HttpApp {
  const app = Fastify({
    bodyLimit: LIMITS.bodyBytes,
    // Longer than any valid id, so that the route's schema refuses a long one and says why.
    routerOptions: { maxParamLength: 2048 },
    frameworkErrors: (error, _request, reply) =>
      void sendProblem(reply as FastifyReply, problemOf(error)),
  }).withTypeProvider<ZodTypeProvider>()
  useJson(app)
  useZod(app)
  useProblems(app, log)
  return app
}

function useJson(app: HttpApp): void {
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
}

function useZod(app: HttpApp): void {
  app.setValidatorCompiler<z.ZodType>(({ schema, httpPart }) => (data) => {
    // A POST whose fields are all optional may have no body.
    const { success, data: value, error } = schema.safeParse(data ?? {})
    return success
      ? { value }
      : { error: new DroverError('INVALID_REQUEST', `${httpPart}: ${describeIssues(error)}`) }
  })
  app.addHook('onRoute', (route) => {
    if (route.schema)
      route.schema = { ...route.schema, querystring: strictQuery(route.schema.querystring) }
  })
}

/**
 * Makes a query schema refuse unknown parameters, so that a misspelt filter is not ignored. A
 * schema with its own rule for unknown keys is returned unchanged.
 */
function strictQuery(query: unknown = z.object({})): unknown {
  return query instanceof z.ZodObject && !query.def.catchall ? query.strict() : query
}

function useProblems(app: HttpApp, log: Context['log']): void {
  app.setErrorHandler((error: Error & { code?: string }, { routeOptions }, reply) => {
    const problem = problemOf(error)
    if (problem.code === 'INTERNAL') {
      log.error({ err: error, route: routeOptions.url }, 'a request failed')
      return sendProblem(reply, problem)
    }
    if (error.code === 'FST_ERR_CTP_BODY_TOO_LARGE') {
      problem.detail = `the body is larger than the ${routeOptions.bodyLimit} bytes that this route takes`
      // Closing the connection would reset a client that is still sending, before it reads this.
      reply.removeHeader('connection')
    }
    if (error.code === 'FST_ERR_CTP_INVALID_MEDIA_TYPE')
      problem.detail = 'send the body as JSON, with Content-Type: application/json'
    const extension = routeOptions.config.extendProblem?.(problem)
    return sendProblem(reply, { ...problem, ...extension }, retryAfterOf(error))
  })
  app.setNotFoundHandler(({ method, url }) => {
    throw new DroverError('NOT_FOUND', `there is no route ${method} ${url.split('?')[0]}`)
  })
}
