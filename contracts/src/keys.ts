import { z } from 'zod'
import { type Identity, KeyScope } from './http.ts'
import { Id } from './ids.ts'
import { method } from './rpc.ts'
import type { Page } from './sessions.ts'

export const KeyRequest = z.strictObject({
  name: Id.describe('What the key is for. Its caller is logged as the principal `key:<name>`'),
  tenant: Id.optional().describe(
    "The caller's own by default. Only an admin of the tenant `default` may name another",
  ),
  scopes: z.array(KeyScope).min(1).default(['read', 'run']),
})

export const ApiKey = z.object({
  id: Id,
  tenant: Id,
  name: Id,
  scopes: z.array(KeyScope),
  createdAt: z.iso.datetime(),
  revokedAt: z.iso.datetime().optional(),
})
export type ApiKey = z.infer<typeof ApiKey>

export const NewApiKey = ApiKey.extend({
  key: z.string().describe('The bearer token. Only its hash is kept, so it is shown once'),
})
export type NewApiKey = z.infer<typeof NewApiKey>

export const KeyPage = z.object({ items: z.array(ApiKey), next: Id.nullable() })

export const KeyQuery = z.object({
  tenant: Id.optional(),
  after: Id.optional().describe('The `next` of the page before'),
  limit: z.coerce.number().int().min(1).max(1000).default(100),
})

const hash = z.hash('sha256')

export const CreateKey = method<ApiKey>()(
  'session-store',
  'key.create',
  KeyRequest.extend({ id: Id, tenant: Id, hash }),
  'api',
)

/** Without `tenant`, these two reach every tenant's keys. */
export const ListKeys = method<Page<ApiKey, string>>()('session-store', 'keys', KeyQuery, 'api')
export const RevokeKey = method()(
  'session-store',
  'key.revoke',
  z.object({ id: Id, tenant: Id.optional() }),
  'api',
)

/** Undefined for a key that is unknown or revoked. */
export const FindKey = method<Identity | undefined>()(
  'session-store',
  'key.find',
  z.object({ hash }),
  'api',
)
