import { hash, randomBytes, randomUUID } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import { DroverError } from '@drover/contracts/errors'
import { type Identity, IdParams } from '@drover/contracts/http'
import { DEFAULT_TENANT } from '@drover/contracts/ids'
import {
  CreateKey,
  FindKey,
  KeyPage,
  KeyQuery,
  KeyRequest,
  ListKeys,
  NewApiKey,
  RevokeKey,
} from '@drover/contracts/keys'
import type {} from '@drover/plugin/http'
import { derivedId } from '@drover/runtime/agents'
import { LRUCache } from 'lru-cache'
import { z } from 'zod'

const KEY = /^drover_[0-9a-f]{64}$/

/** How long a replica trusts what it knows of a key, and so how long a revoked one may still work there. */
const TRUST_MS = 3000

/** The tenant whose keys a request is about. An admin of `default` is the operator, for whom undefined means all. */
function reach({ tenant: own }: Identity, asked: string | undefined): string | undefined {
  if (own === DEFAULT_TENANT) return asked
  if (asked === undefined || asked === own) return own
  throw new DroverError(
    'FORBIDDEN',
    `only an admin of the tenant "${DEFAULT_TENANT}" may manage another tenant's keys`,
  )
}

export const inject = ['http', 'store']

/** Keys that are kept in the store, and the routes that make and revoke them. */
export function apply(ctx: Context): void {
  const { store } = ctx
  const { app } = ctx.http
  const config = { scope: 'admin' } as const
  const known = new LRUCache<string, Identity | false>({
    max: 10_000,
    ttl: TRUST_MS,
    ignoreFetchAbort: true,
    fetchMethod: async (digest) => (await store.ask(undefined, FindKey, { hash: digest })) ?? false,
  })

  ctx.on(
    'api/authenticate',
    async (token, next) =>
      (KEY.test(token) && (await known.fetch(hash('sha256', token)))) || next(),
  )

  app.post(
    '/v1/keys',
    {
      config,
      schema: { summary: 'Make an API key', body: KeyRequest, response: { 201: NewApiKey } },
    },
    async (request, reply) => {
      const { identity, body } = request
      const tenant = reach(identity, body.tenant) ?? identity.tenant
      if (identity.agents)
        throw new DroverError(
          'FORBIDDEN',
          'a key may use every agent, and this token may use only some',
        )
      const lacking = body.scopes.find((scope) => !identity.scopes.includes(scope))
      if (lacking)
        throw new DroverError(
          'FORBIDDEN',
          `a key cannot grant the scope "${lacking}", which it does not have`,
        )
      const id = `key_${derivedId(`${identity.tenant} ${request.idempotencyKey ?? randomUUID()}`).slice(0, 20)}`
      // With 256 random bits there is nothing to guess, so a fast hash is enough.
      const key = `drover_${randomBytes(32).toString('hex')}`
      const scopes = [...new Set(body.scopes)]
      const made = await store.ask(undefined, CreateKey, {
        id,
        tenant,
        name: body.name,
        scopes,
        hash: hash('sha256', key),
      })
      return reply
        .code(201)
        .header('cache-control', 'no-store')
        .send({ ...made, key })
    },
  )

  app.get(
    '/v1/keys',
    {
      config,
      schema: { summary: 'List API keys', querystring: KeyQuery, response: { 200: KeyPage } },
    },
    ({ identity, query }) =>
      store.ask(undefined, ListKeys, { ...query, tenant: reach(identity, query.tenant) }),
  )

  app.delete(
    '/v1/keys/:id',
    {
      config,
      schema: { summary: 'Revoke an API key', params: IdParams, response: { 204: z.undefined() } },
    },
    async ({ identity, params: { id } }, reply) => {
      await store.ask(undefined, RevokeKey, { id, tenant: reach(identity, undefined) })
      known.clear()
      return reply.code(204).send(undefined)
    },
  )
}
