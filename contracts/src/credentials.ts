import { z } from 'zod'
import { Id } from './ids.ts'
import { OwnerFilter } from './owners.ts'
import { method } from './rpc.ts'
import type { Page } from './sessions.ts'
import { Caller } from './store.ts'
import { CallRef } from './work.ts'

/** The variable, or file, that has the keys which encrypt stored credentials. */
export const CREDENTIALS_KEY = 'DROVER_CREDENTIALS_KEY'

const Text = z.string().trim().min(1).max(16_384)

/** What a tool is given. A shorter one could not be removed from a result without garbling it. */
export const Secret = Text.min(8).refine((text) => text.isWellFormed(), 'must be valid Unicode')

/** An OAuth 2 grant that Drover keeps fresh with its refresh token. */
export const OAuthGrant = z.strictObject({
  tokenUrl: z
    .url({ protocol: /^https?$/, error: 'must be an https URL' })
    .max(2048)
    .refine((url) => !/^[^/]*\/\/[^/]*@/.test(url), 'must not hold a user or a password'),
  clientId: Text,
  clientSecret: Text.optional().describe('Leave it out for a public client'),
  clientAuth: z
    .enum(['basic', 'post'])
    .default('basic')
    .describe("Where the client's secret is sent: in the Authorization header, or in the body"),
  refreshToken: Text,
  accessToken: Secret.optional().describe('Without one, the first call refreshes the grant'),
  expiresAt: z.iso.datetime({ offset: true }).optional().describe('When `accessToken` expires'),
  scope: Text.optional(),
  resource: Text.optional().describe('The resource indicator, as in RFC 8707'),
})
export type OAuthGrant = z.infer<typeof OAuthGrant>

/** The body of `PUT /v1/credentials/:name`. */
export const CredentialRequest = z
  .strictObject({
    secret: Secret.optional().describe('An API key, a token or a password'),
    oauth: OAuthGrant.optional(),
    shared: z
      .boolean()
      .default(false)
      .describe("Lets the tenant's credential serve end users who have none of this name"),
  })
  .refine(({ secret, oauth }) => !secret !== !oauth, 'give either `secret` or `oauth`')
export type CredentialRequest = z.input<typeof CredentialRequest>

/** A stored credential, as the API shows it. Nothing secret can be read back. */
export const Credential = z.object({
  name: Id,
  owner: z.string().optional().describe("The end user. The tenant's own credential has none"),
  kind: z.enum(['secret', 'oauth']),
  shared: z.boolean(),
  status: z
    .enum(['active', 'revoked'])
    .describe('`revoked` if the issuer has refused the grant. It must then be stored again'),
  error: z.string().optional().describe('Why the last refresh failed'),
  updatedAt: z.iso.datetime(),
})
export type Credential = z.infer<typeof Credential>

/** Filters and pages a list of credentials. */
export const CredentialQuery = z.object({
  owner: OwnerFilter.optional(),
  after: z.uuid().optional().describe('The `next` value of the previous page'),
  limit: z.coerce.number().int().min(1).max(1000).default(100),
})

/** The response of `GET /v1/credentials`. */
export const CredentialPage = z.object({ items: z.array(Credential), next: z.string().nullable() })

/** The response of `POST /v1/credentials/reencrypt`. */
export const Reencrypted = z.object({
  reencrypted: z.int(),
  unreadable: z.int().describe('How many credentials none of the keys can decrypt'),
})
export type Reencrypted = z.infer<typeof Reencrypted>

const STORE = 'session-store'
const named = { caller: Caller, name: Id }

/** Stores the caller's credential, or replaces it. */
export const PutCredential = method<Credential>()(
  STORE,
  'credentials.put',
  z.object({ ...named, request: CredentialRequest }),
  'api',
)

/** Lists the credentials that the caller may see. */
export const ListCredentials = method<Page<Credential, string>>()(
  STORE,
  'credentials.list',
  z.object({ caller: Caller, query: CredentialQuery }),
  'api',
)

/** Deletes the caller's credential, if there is one. */
export const DeleteCredential = method()(STORE, 'credentials.delete', z.object(named), 'api')

/** Encrypts every tenant's credentials with the first key. */
export const ReencryptCredentials = method<Reencrypted>()(
  STORE,
  'credentials.reencrypt',
  z.object({}),
  'api',
)

/** A secret for one tool call, or the error that the call must end with. */
export type Issued =
  | { secret: string; revision: string; isRefreshable: boolean }
  | { error: { code: string; message: string } }

/**
 * Returns the secret for an open call. The store reads who made the call from the log. `rejected`
 * is the revision of a token that the service has refused, and asks for a newer one.
 */
export const IssueCredential = method<Issued>()(
  STORE,
  'credentials.issue',
  CallRef.extend({ name: Id, rejected: z.uuid().optional() }),
  'tool-executor',
)
