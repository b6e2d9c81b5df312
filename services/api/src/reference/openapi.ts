import { Problem } from '@drover/contracts/http'
import { USER_HEADER, UserId } from '@drover/contracts/owners'
import swagger from '@fastify/swagger'
import Fastify, { type RouteOptions } from 'fastify'
import {
  jsonSchemaTransform,
  serializerCompiler,
  validatorCompiler,
} from 'fastify-type-provider-zod'
import { z } from 'zod'
import { scopeOf } from '../http/authentication.ts'
import { curlOf } from './example.ts'
import { GROUPS, groupOf } from './groups.ts'

export interface Operation {
  tags: [group: string]
  summary?: string
  'x-codeSamples': [{ lang: string; source: string }]
  description?: string
  parameters?: {
    name: string
    in: string
    required?: boolean
    description?: string
    schema: object
  }[]
  requestBody?: { content: Record<string, { schema: object }> }
  responses: Record<string, { description?: string; content?: Record<string, { schema: object }> }>
}

export interface OpenApi {
  tags: { name: string; description?: string }[]
  paths: Record<string, Record<string, Operation>>
}

const IDEMPOTENCY_KEY = {
  name: 'Idempotency-Key',
  in: 'header',
  description: 'A repeat with the same key has no further effect',
  schema: { type: 'string', maxLength: 255 },
}
const USER = {
  name: USER_HEADER,
  in: 'header',
  description:
    'With an API key: the end user to act for. The request then reaches only what that user owns',
  schema: { type: 'string', pattern: z.toJSONSchema(UserId).pattern },
}
const PROBLEM = {
  description: 'An error',
  content: { 'application/problem+json': { schema: { $ref: '#/components/schemas/Problem' } } },
}

/**
 * Builds the OpenAPI document. It adds copies of the routes to a second app, so that the real app
 * starts without loading the OpenAPI libraries.
 */
export async function openApiDocument(routes: readonly RouteOptions[]): Promise<OpenApi> {
  const app = Fastify({ exposeHeadRoutes: false })
    .setValidatorCompiler(validatorCompiler)
    .setSerializerCompiler(serializerCompiler)
  const { $schema: _, ...problem } = z.toJSONSchema(Problem)
  await app.register(swagger, {
    transform: jsonSchemaTransform,
    openapi: {
      openapi: '3.1.0',
      info: { title: 'Drover', version: '1', license: { name: 'MIT', identifier: 'MIT' } },
      components: {
        securitySchemes: { key: { type: 'http', scheme: 'bearer' } },
        schemas: { Problem: problem as object },
      },
      security: [{ key: [] }],
      tags: GROUPS.map(({ name, description }) => ({ name, description })),
    },
  })
  const documented = routes.filter(({ url, method }) => url.startsWith('/v1/') && method !== 'HEAD')
  for (const { method, url, schema, config } of documented.toSorted((a, b) =>
    `${a.url} ${a.method}` < `${b.url} ${b.method}` ? -1 : 1,
  )) {
    const orOwn = config?.ownScope ? `, or \`${config.ownScope}\` for an end user's own` : ''
    const needs = `Needs the scope \`${scopeOf(`${method}`, config)}\`${orOwn}.`
    const { example: _, description, ...shapes } = schema ?? {}
    const samples = {
      'x-codeSamples': [{ lang: 'Shell', source: curlOf({ method, url, schema }) }],
    }
    app.route({
      method,
      url,
      schema: {
        tags: [groupOf(url)],
        description: description ? `${description} ${needs}` : needs,
        ...samples,
        ...shapes,
      },
      handler() {},
    })
  }
  await app.ready()
  const document = app.swagger() as unknown as OpenApi
  for (const path of Object.values(document.paths)) {
    for (const [method, operation] of Object.entries(path)) {
      operation.responses.default = PROBLEM
      operation.parameters = [
        ...(operation.parameters ?? []),
        USER,
        ...(method === 'post' ? [IDEMPOTENCY_KEY] : []),
      ]
    }
  }
  // Fastify's wildcard parameter has no name, so it is called `path`.
  return JSON.parse(
    JSON.stringify(document)
      .replaceAll('/{*}"', '/{path}"')
      .replaceAll('"name":"*"', '"name":"path"'),
  )
}
