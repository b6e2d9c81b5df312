import { DroverError } from '@drover/contracts/errors'
import { ALL_SESSIONS, type Identity } from '@drover/contracts/http'
import { DEFAULT_TENANT } from '@drover/contracts/ids'

/**
 * Throws FORBIDDEN unless the caller runs the deployment: an admin who sees the whole of the tenant
 * `default`. `action` ends the error's sentence.
 *
 * @example
 * requireOperator(request.identity, 'see usage across tenants')
 */
export function requireOperator({ tenant, scopes, owner }: Identity, action: string): void {
  const seesAll = owner === undefined || scopes.includes(ALL_SESSIONS)
  if (tenant !== DEFAULT_TENANT || !scopes.includes('admin') || !seesAll)
    throw new DroverError(
      'FORBIDDEN',
      `only an admin of the tenant "${DEFAULT_TENANT}" may ${action}`,
    )
}
