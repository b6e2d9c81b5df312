import { hash, randomBytes, randomUUID } from 'node:crypto'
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
import { type Context, derivedId } from '@drover/plugin'
import { requireOperator } from '@drover/plugin/http'
import { LRUCache } from 'lru-cache'
import { z } from 'zod'

const KEY_FORMAT = /^drover_[0-9a-f]{64}$/

/** How long a replica caches a key. A revoked key may work on other replicas for this long. */
const CACHE_MS = 3000

/**
 * The tenant whose keys the request manages. Only an admin of `default`, the operator, may name
 * another tenant. For the operator, undefined means all tenants.
 */
function managedTenant(identity: Identity, asked: string | undefined): string | undefined {
  const { tenant: own } = identity
  if (own !== DEFAULT_TENANT && (asked ?? own) === own) return own
  requireOperator(identity, "manage another tenant's keys")
  return asked
}

export const inject = ['http', 'store']

/**
 * Authenticates the API keys in the store, and adds the routes that create, list and revoke them.
 */
export function apply(ctx: Context): void {
  const { store } = ctx
  const { app } = ctx.http
  const config = { scope: 'admin' } as const
  const identities = new LRUCache<string, Identity | false>({
    max: 10_000,
    ttl: CACHE_MS,
    ignoreFetchAbort: true,
    fetchMethod: async (digest) => (await store.ask(undefined, FindKey, { hash: digest })) ?? false,
  })

  ctx.on(
    'api/authenticate',
    async (token, next) =>
      (KEY_FORMAT.test(token) && (await identities.fetch(hash('sha256', token)))) || next(),
  )

  app.post(
    '/v1/keys',
    {
      config,
      schema: {
        summary: 'Create an API key',
        example: { name: 'billing', scopes: ['read', 'run'] },
        body: KeyRequest,
        response: { 201: NewApiKey },
      },
    },
    async (request, reply) => {
      const { identity, body } = request
      const tenant = managedTenant(identity, body.tenant) ?? identity.tenant
      if (identity.agents)
        throw new DroverError(
          'FORBIDDEN',
          'this token is limited to some agents, so it cannot create a key, which could use all of them',
        )
      const missingScope = body.scopes.find((scope) => !identity.scopes.includes(scope))
      if (missingScope)
        throw new DroverError(
          'FORBIDDEN',
          `the caller does not have the scope "${missingScope}", so it cannot grant it`,
        )
      const id = `key_${derivedId(`${identity.tenant} ${request.idempotencyKey ?? randomUUID()}`).slice(0, 20)}`
      // A key of 256 random bits cannot be guessed, so a fast hash is enough.
      const key = `drover_${randomBytes(32).toString('hex')}`
      const scopes = [...new Set(body.scopes)]
      const created = await store.ask(undefined, CreateKey, {
        id,
        tenant,
        name: body.name,
        scopes,
        hash: hash('sha256', key),
      })
      return reply
        .code(201)
        .header('cache-control', 'no-store')
        .send({ ...created, key })
    },
  )

  app.get(
    '/v1/keys',
    {
      config,
      schema: { summary: 'List API keys', querystring: KeyQuery, response: { 200: KeyPage } },
    },
    ({ identity, query }) =>
      store.ask(undefined, ListKeys, { ...query, tenant: managedTenant(identity, query.tenant) }),
  )

  app.delete(
    '/v1/keys/:id',
    {
      config,
      schema: { summary: 'Revoke an API key', params: IdParams, response: { 204: z.undefined() } },
    },
    async ({ identity, params: { id } }, reply) => {
      await store.ask(undefined, RevokeKey, { id, tenant: managedTenant(identity, undefined) })
      identities.clear()
      return reply.code(204).send(undefined)
    },
  )
}
