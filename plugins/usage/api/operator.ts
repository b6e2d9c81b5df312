import { ALL_SESSIONS, type Identity } from '@drover/contracts/http'
import { DEFAULT_TENANT } from '@drover/contracts/ids'
import { DroverError } from '@drover/plugin'

/** Throws unless the caller is an admin who sees the whole of the tenant `default`. */
export function requireOperator({ tenant, scopes, owner }: Identity, action: string): void {
  const seesAll = owner === undefined || scopes.includes(ALL_SESSIONS)
  if (tenant !== DEFAULT_TENANT || !scopes.includes('admin') || !seesAll)
    throw new DroverError(
      'FORBIDDEN',
      `only an admin of the tenant "${DEFAULT_TENANT}" may ${action}`,
    )
}
