import { z } from 'zod'
import { Id } from './ids.ts'
import { Owner } from './owners.ts'
import { method } from './rpc.ts'
import { Caller } from './store.ts'

// Supports data from before sessions had owners. Its logs name a token's subject but not its
// issuer.

/**
 * In a tenant with such data, one issuer's subjects permanently keep the owner `oidc:<subject>`.
 */
export const LEGACY_OWNER_PREFIX = 'oidc:'

/** Returns that issuer, if the tenant needs one. The first `candidate` that is sent is chosen. */
export const GetLegacyIssuer = method<string | undefined>()(
  'session-store',
  'legacy.issuer',
  z.object({ tenant: Id, candidate: z.string().optional() }),
  'api',
)

/**
 * Whether the caller used this idempotency key on its own session before keys were scoped by owner.
 */
export const IsLegacyKey = method<boolean>()(
  'session-store',
  'legacy.key',
  z.object({ caller: Caller, key: z.string() }),
)

const OwnerName = z.object({ tenant: Id, owner: Owner })

/** The workspaces in the tenant's namespace that only this owner uses. */
export const ListLegacyWorkspaces = method<string[]>()(
  'session-store',
  'legacy.workspaces',
  OwnerName,
  'api',
)

/** Removes this owner from the users of named workspaces that predate owners. */
export const LeaveLegacyWorkspaces = method()(
  'session-store',
  'legacy.workspaces.leave',
  OwnerName,
  'api',
)
