import { DroverError, hasCode } from '@drover/contracts/errors'
import { type Identity, listOf } from '@drover/contracts/http'
import { Id } from '@drover/contracts/ids'
import { GetCatalogs } from '@drover/contracts/store'
import {
  AgentChange,
  AgentDefinition,
  AgentVersion,
  DeleteAgent,
  HistoryQuery,
  ListChanges,
  ListVersions,
  PublishAgent,
  PublishedAgent,
  SetTraffic,
  STORED_AGENT_LIMITS,
  Traffic,
} from '@drover/contracts/stored-agents'
import type { Agent, Context } from '@drover/plugin'
import type {} from '@drover/plugin/http'
import { z } from 'zod'
import { routeOfBase } from './base-route.ts'
import { refusalsOf } from './refusals.ts'

const MAX_REFUSALS = 10

/** The agent that a request names. A credential that is limited to some agents reaches no others. */
function target({ identity, params: { name } }: { identity: Identity; params: { name: string } }) {
  const { tenant, principal, keyId, agents } = identity
  if (agents && !agents.includes(name))
    throw new DroverError('FORBIDDEN', `this credential is limited to other agents than "${name}"`)
  return { tenant, name, author: { principal, keyId } }
}

/** The base that a definition names. During a rollout, it may be only on other replicas. */
async function findBase({ roster }: Context, identity: Identity, name: string): Promise<Agent> {
  const bases = roster.list(identity).filter(({ extendable }) => extendable)
  const base = bases.find((agent) => agent.name === name)
  if (base) return base
  try {
    await roster.require({ agent: name }, identity)
  } catch (error) {
    throw hasCode(error, 'AGENT_NOT_FOUND') ? notExtendable(name, bases) : error
  }
  if (roster.list(identity).some((agent) => agent.name === name)) throw notExtendable(name, bases)
  throw new DroverError('UNAVAILABLE', `this replica does not have the agent "${name}" yet`)
}

function notExtendable(name: string, bases: readonly Agent[]): DroverError {
  const known = bases.map((base) => base.name).join(', ') || 'none'
  return new DroverError(
    'INVALID_REQUEST',
    `extends: "${name}" is not an agent that you can extend (those are: ${known})`,
  )
}

async function check(ctx: Context, identity: Identity, definition: AgentDefinition): Promise<void> {
  const base = await findBase(ctx, identity, definition.extends)
  const [route, catalogs] = await Promise.all([
    routeOfBase(ctx, base, definition),
    definition.tools ? ctx.rpc.call(GetCatalogs, {}) : [],
  ])
  const tools = catalogs
    .flatMap((catalog) => catalog.tools)
    .filter(({ agent = base.name }) => agent === base.name)
  const refusals = refusalsOf(definition, { base, route, tools })
  if (refusals.length > 0)
    throw new DroverError('INVALID_REQUEST', refusals.slice(0, MAX_REFUSALS).join('; '))
}

export const inject = ['http', 'rpc', 'roster']

/** Adds the routes that publish, split, list and delete a tenant's agents. */
export function apply(ctx: Context): void {
  const { rpc, roster } = ctx
  const { app } = ctx.http
  const config = { scope: 'agents' } as const
  const params = z.object({ name: Id })
  const bodyLimit = STORED_AGENT_LIMITS.definitionBytes

  app.put(
    '/v1/agents/:name',
    {
      config,
      bodyLimit,
      schema: {
        summary: 'Store a new version of an agent',
        example: { extends: 'default', prompt: 'You answer questions about orders.' },
        params,
        body: AgentDefinition,
        response: { 200: PublishedAgent },
      },
    },
    async (request) => {
      const agent = target(request)
      if (roster.list().some(({ name }) => name === agent.name))
        throw new DroverError('CONFLICT', `name: "${agent.name}" is reserved by the operator`)
      await check(ctx, request.identity, request.body)
      return rpc.call(PublishAgent, { ...agent, definition: request.body })
    },
  )

  app.put(
    '/v1/agents/:name/traffic',
    {
      config,
      bodyLimit,
      schema: {
        summary: "Split a stored agent's sessions between its versions",
        example: { weights: { 1: 90, 2: 10 } },
        params,
        body: Traffic,
        response: { 200: Traffic },
      },
    },
    async (request) => {
      await rpc.call(SetTraffic, { ...target(request), ...request.body })
      return request.body
    },
  )

  app.delete(
    '/v1/agents/:name',
    {
      config,
      schema: {
        summary: 'Delete a stored agent. Its sessions keep their history',
        params,
        response: { 204: z.undefined() },
      },
    },
    async (request, reply) => {
      await rpc.call(DeleteAgent, target(request))
      return reply.code(204).send(undefined)
    },
  )

  app.get(
    '/v1/agents/:name/versions',
    {
      schema: {
        summary: "List a stored agent's versions, oldest first",
        params,
        querystring: HistoryQuery,
        response: { 200: listOf(AgentVersion) },
      },
    },
    (request) => rpc.call(ListVersions, { ...target(request), ...request.query }),
  )

  app.get(
    '/v1/agents/:name/changes',
    {
      schema: {
        summary: 'List who changed a stored agent and how, oldest first',
        params,
        querystring: HistoryQuery,
        response: { 200: listOf(AgentChange) },
      },
    },
    (request) => rpc.call(ListChanges, { ...target(request), ...request.query }),
  )
}
