import { z } from 'zod'
import { type Identity, KeyScope } from './http.ts'
import { Id } from './ids.ts'
import { method } from './rpc.ts'
import type { Page } from './sessions.ts'

/** The body of `POST /v1/keys`. */
export const KeyRequest = z.strictObject({
  name: Id.describe('What the key is for. Its requests are logged with the principal `key:<name>`'),
  tenant: Id.optional().describe(
    "By default, the caller's tenant. Only an admin of the tenant `default` may name another",
  ),
  scopes: z.array(KeyScope).min(1).default(['read', 'run']),
})
export type KeyRequest = z.input<typeof KeyRequest>

/** An API key as it is listed, without its secret. */
export const ApiKey = z.object({
  id: Id,
  tenant: Id,
  name: Id,
  scopes: z.array(KeyScope),
  createdAt: z.iso.datetime(),
  revokedAt: z.iso.datetime().optional(),
})
export type ApiKey = z.infer<typeof ApiKey>

/** A key that has just been created, with its secret. */
export const NewApiKey = ApiKey.extend({
  key: z
    .string()
    .describe('The bearer token. It is shown only once, because only its hash is stored'),
})
export type NewApiKey = z.infer<typeof NewApiKey>

/** One page of API keys. */
export const KeyPage = z.object({ items: z.array(ApiKey), next: Id.nullable() })

/** The query of `GET /v1/keys`. */
export const KeyQuery = z.object({
  tenant: Id.optional(),
  after: Id.optional().describe('The `next` of the previous page'),
  limit: z.coerce.number().int().min(1).max(1000).default(100),
})

const hash = z.hash('sha256')

/** Stores a new key. Only the hash of its secret is sent. */
export const CreateKey = method<ApiKey>()(
  'session-store',
  'key.create',
  KeyRequest.extend({ id: Id, tenant: Id, hash }),
  'api',
)

/** Without `tenant`, it lists the keys of all tenants. */
export const ListKeys = method<Page<ApiKey, string>>()('session-store', 'keys', KeyQuery, 'api')

/** Without `tenant`, it can revoke a key of any tenant. */
export const RevokeKey = method()(
  'session-store',
  'key.revoke',
  z.object({ id: Id, tenant: Id.optional() }),
  'api',
)

/** Looks a key up by its hash. Returns undefined if the key is unknown or revoked. */
export const FindKey = method<Identity | undefined>()(
  'session-store',
  'key.find',
  z.object({ hash }),
  'api',
)
