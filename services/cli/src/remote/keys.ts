import type { ApiKey, NewApiKey } from '@drover/contracts/keys'
import type { Page } from '@drover/contracts/sessions'
import type { Remote } from './connect.ts'
import { table } from './table.ts'

interface Options {
  tenant?: string
  scopes?: string
}

export async function create(
  { drover, print, json }: Remote,
  { tenant, scopes }: Options,
  name: string,
): Promise<void> {
  const request = { name, tenant, scopes: scopes?.toLowerCase().match(/[^\s,]+/g) ?? [] }
  const made = await drover.request<NewApiKey>('POST', '/v1/keys', { json: request })
  if (!json)
    console.error(
      `Made ${made.id} in the tenant ${made.tenant}, with ${made.scopes.join(', ')}. It is not shown again:`,
    )
  print(made, made.key)
}

export async function list({ drover, print }: Remote, { tenant }: Options): Promise<void> {
  const items: ApiKey[] = []
  for (let after: string | null | undefined; after !== null; ) {
    const page: Page<ApiKey, string> = await drover.request('GET', '/v1/keys', {
      query: { tenant, after },
    })
    items.push(...page.items)
    after = page.next
  }
  const rows = items.map((key) => [
    key.id,
    key.tenant,
    key.name,
    key.scopes.join(','),
    key.revokedAt ? 'revoked' : 'active',
  ])
  print(
    { items },
    rows.length > 0 ? table([['KEY', 'TENANT', 'NAME', 'SCOPES', 'STATE'], ...rows]) : 'No keys.',
  )
}

export async function revoke({ drover, print }: Remote, _: Options, id: string): Promise<void> {
  await drover.request('DELETE', `/v1/keys/${encodeURIComponent(id)}`)
  print({ id }, 'Revoked.')
}
