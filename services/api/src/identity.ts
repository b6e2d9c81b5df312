import { DroverError, parseOrThrow } from '@drover/contracts/errors'
import { ALL_SESSIONS, type Identity, type KeyScope } from '@drover/contracts/http'
import { USER_HEADER, UserId, userOwner } from '@drover/contracts/owners'

/** Claims are logged with each message of their token. */
const MAX_CLAIMS_BYTES = 10 * 1024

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
        `only an API key may send ${USER_HEADER}: a token is its own user`,
      )
    return credential.scopes.includes(ALL_SESSIONS) ? credential : limitedToOwn(credential)
  }
  // A plugin's credential may have no key id. It is then known by its principal, so that it is still recognised as any user.
  const key = { ...credential, keyId: credential.keyId ?? credential.principal.slice(0, 128) }
  if (user === undefined) return key
  const owner = userOwner(parseOrThrow(UserId, user, 'INVALID_REQUEST', USER_HEADER))
  return limitedToOwn({ ...key, principal: owner, owner })
}

function limitedToOwn(identity: Identity): Identity {
  return {
    ...identity,
    scopes: identity.scopes.filter((scope) => scope !== 'admin' && scope !== ALL_SESSIONS),
  }
}

/** Throws unless the identity has `scope`. For an end user `ownScope` is enough, and then reaches only what it owns. */
export function authorize(identity: Identity, scope: KeyScope, ownScope?: KeyScope): Identity {
  if (identity.scopes.includes(scope)) return identity
  const isEndUser = identity.owner !== undefined
  if (isEndUser && ownScope && identity.scopes.includes(ownScope)) return limitedToOwn(identity)
  if (isEndUser && scope === 'admin' && !identity.scopes.includes(ALL_SESSIONS))
    throw new DroverError(
      'FORBIDDEN',
      'this concerns the whole tenant, so an end user cannot do it',
    )
  throw new DroverError('FORBIDDEN', `this needs a key with the scope "${scope}"`)
}
