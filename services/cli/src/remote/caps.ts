import type { Cap, CapRequest } from '@drover/contracts/caps'
import { dollars, table } from '../format.ts'
import type { Remote } from './connect.ts'

function tableOf(items: readonly Cap[]): string {
  const rows = items.map(({ id, agent, owner, period, cost, tokens, spent, resetsAt, setBy }) => [
    id,
    [agent && `agent ${agent}`, owner].filter(Boolean).join(', ') || 'the tenant',
    period,
    cost === undefined ? '' : `${dollars(spent.cost)} of ${dollars(cost)}`,
    tokens === undefined ? '' : `${spent.tokens} of ${tokens}`,
    resetsAt.slice(0, 10),
    setBy,
  ])
  return table([['CAP', 'COVERS', 'PER', 'COST', 'TOKENS', 'RESETS (UTC)', 'SET BY'], ...rows])
}

export async function caps(
  { drover, print }: Remote,
  { tenant }: { tenant?: string },
): Promise<void> {
  const items = await drover.caps.list({ tenant })
  print({ items }, items.length > 0 ? tableOf(items) : 'No caps.')
}

type CapOptions = Omit<CapRequest, 'period'> & {
  per: Cap['period']
  tenant?: string
  delete?: boolean
}

export async function cap(
  { drover, print }: Remote,
  options: CapOptions,
  id: string,
): Promise<void> {
  const { per: period, cost, tokens, agent, owner, tenant } = options
  if (options.delete) {
    await drover.caps.delete(id, { tenant })
    return print({ id }, 'Deleted.')
  }
  const stored = await drover.caps.set(id, { period, cost, tokens, agent, owner }, { tenant })
  print(stored, tableOf([stored]))
}
