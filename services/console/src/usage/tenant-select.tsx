import type { ReactNode } from 'react'
import { useApi } from '../shell/api.ts'
import { useParams } from '../shell/router.tsx'
import { useSigned } from '../shell/signed.ts'
import { Select } from '../ui/fields.tsx'

/** Lets the operator choose, in the address, among the tenants that have a key or any usage. */
export function TenantSelect({ all }: { all?: boolean }): ReactNode {
  const { me, can } = useSigned()
  const [{ tenant = me.tenant }, setParams] = useParams()
  const known = useApi(
    ['tenants'],
    async (drover, request) => {
      const query = { groupBy: ['tenant' as const], limit: 10_000 }
      const [{ items }, keys] = await Promise.all([
        drover.usage(query, request),
        drover.keys.list(request),
      ])
      return [...items, ...keys].flatMap(({ tenant }) => tenant ?? [])
    },
    { enabled: can('operate') },
  )
  if (!can('operate')) return null
  const names = new Set([me.tenant, tenant, ...(known.data ?? [])].sort())
  names.delete('*')
  return (
    <Select
      label="Tenant"
      hideLabel
      value={tenant}
      options={[
        ...(all ? [['*', 'All tenants'] as const] : []),
        ...[...names].map((name) => [name, `Tenant ${name}`] as const),
      ]}
      onChange={(tenant) => setParams({ tenant: tenant === me.tenant ? undefined : tenant })}
    />
  )
}
