import type { KeyScope } from '@drover/contracts/http'
import { tableOr } from '../format.ts'
import type { Remote } from './connect.ts'

interface Options {
  tenant?: string
  scopes?: string
}

export async function create(
  { drover, print, json }: Remote,
  { tenant, scopes }: Options,
  name: string,
): Promise<void> {
  const words = scopes?.toLowerCase().match(/[^\s,]+/g) ?? []
  // The server names a word that is not a scope.
  const made = await drover.keys.create({ name, tenant, scopes: words as KeyScope[] })
  if (!json)
    console.error(
      `Made ${made.id} in the tenant ${made.tenant}, with ${made.scopes.join(', ')}. It is not shown again:`,
    )
  print(made, made.key)
}

export async function list({ drover, print }: Remote, { tenant }: Options): Promise<void> {
  const items = await drover.keys.list({ tenant })
  const rows = items.map((key) => [
    key.id,
    key.tenant,
    key.name,
    key.scopes.join(','),
    key.revokedAt ? 'revoked' : 'active',
  ])
  print({ items }, tableOr('No keys.', ['KEY', 'TENANT', 'NAME', 'SCOPES', 'STATE'], rows))
}

export async function revoke({ drover, print }: Remote, _: Options, id: string): Promise<void> {
  await drover.keys.revoke(id)
  print({ id }, 'Revoked.')
}
