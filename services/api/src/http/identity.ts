import { DroverError, parseOrThrow } from '@drover/contracts/errors'
import { ALL_SESSIONS, type Identity, type KeyScope } from '@drover/contracts/http'
import { USER_HEADER, UserId, userOwner } from '@drover/contracts/owners'
import type { Caller } from '@drover/contracts/store'
import type { FastifyRequest } from 'fastify'

/** A token's claims are stored with each message that it sends, so their size is limited. */
const MAX_CLAIMS_BYTES = 10 * 1024

/** The scopes that reach beyond one end user's data. */
const TENANT_SCOPES: readonly string[] = ['agents', 'admin', ALL_SESSIONS]

/** Who a request acts as, given its credential and its `Drover-User` header. */
export function actingIdentity(credential: Identity, user: unknown): Identity {
  if (credential.claims && Buffer.byteLength(JSON.stringify(credential.claims)) > MAX_CLAIMS_BYTES)
    throw new DroverError(
      'UNAUTHORIZED',
      `the token is not valid: its claims are larger than ${MAX_CLAIMS_BYTES} bytes`,
    )
  if (credential.owner !== undefined) {
    if (user !== undefined)
      throw new DroverError(
        'FORBIDDEN',
        `only an API key may send ${USER_HEADER}: a token already names its user`,
      )
    return credential.scopes.includes(ALL_SESSIONS) ? credential : limitedToOwn(credential)
  }
  // A plugin's credential may have no key id. Its principal then serves as one, so that the key is
  // recognised whichever user it acts for.
  const key = { ...credential, keyId: credential.keyId ?? credential.principal.slice(0, 128) }
  if (user === undefined) return key
  const owner = userOwner(parseOrThrow(UserId, user, 'INVALID_REQUEST', USER_HEADER))
  return limitedToOwn({ ...key, principal: owner, owner })
}

function limitedToOwn(identity: Identity): Identity {
  return {
    ...identity,
    scopes: identity.scopes.filter((scope) => !TENANT_SCOPES.includes(scope)),
  }
}

/**
 * Throws `FORBIDDEN` unless the identity has `scope`. An end user may have `ownScope` instead, and
 * is then limited to their own data. Returns the identity to act as.
 */
export function authorize(identity: Identity, scope: KeyScope, ownScope?: KeyScope): Identity {
  if (identity.scopes.includes(scope)) return identity
  const isEndUser = identity.owner !== undefined
  if (isEndUser && ownScope && identity.scopes.includes(ownScope)) return limitedToOwn(identity)
  if (isEndUser && TENANT_SCOPES.includes(scope) && !identity.scopes.includes(ALL_SESSIONS))
    throw new DroverError(
      'FORBIDDEN',
      'this concerns the whole tenant, so an end user cannot do it',
    )
  throw new DroverError('FORBIDDEN', `this needs a key with the scope "${scope}"`)
}

/** The caller that a request's calls to the store are made as. */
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
