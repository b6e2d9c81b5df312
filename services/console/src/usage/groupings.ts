import type { UsageItem } from '@drover/client'
import type { UsageGroup } from '@drover/contracts/usage'

export interface Grouping {
  label: string
  groupBy: UsageGroup[]
  /** It differs for any two items of a report. */
  nameOf(item: UsageItem): string
  /** The parameters that look into one item. */
  into?(item: UsageItem): Record<string, string | undefined>
  /** Its groups get a line each. End users may be too many to read for each day. */
  isCharted?: boolean
}

const BY_AGENT: Grouping = {
  label: 'Agent',
  groupBy: ['agent'],
  nameOf: ({ agent = '' }) => agent,
  into: ({ agent }) => ({ agent, by: 'version' }),
  isCharted: true,
}

export const GROUPINGS = new Map<string, Grouping>([
  ['agent', BY_AGENT],
  [
    'version',
    {
      label: 'Version',
      groupBy: ['agent', 'version'],
      nameOf: ({ agent, version }) => (version ? `${agent}@${version}` : `${agent}`),
      isCharted: true,
    },
  ],
  [
    'model',
    {
      label: 'Model',
      groupBy: ['model'],
      nameOf: ({ model = 'No model' }) => model,
      isCharted: true,
    },
  ],
  [
    'tenant',
    {
      label: 'Tenant',
      groupBy: ['tenant'],
      nameOf: ({ tenant = '' }) => tenant,
      into: ({ tenant }) => ({ tenant, by: 'agent' }),
      isCharted: true,
    },
  ],
  [
    'owner',
    {
      label: 'End user',
      groupBy: ['owner'],
      nameOf: ({ tenant, owner = 'No end user' }) => (tenant ? `${owner} in ${tenant}` : owner),
      into: ({ tenant, owner }) => ({ ...(tenant && { tenant }), owner, by: 'agent' }),
    },
  ],
  ['day', { label: 'Day', groupBy: ['day'], nameOf: ({ day = '' }) => day }],
])

export const groupingNamed = (name: string): Grouping => GROUPINGS.get(name) ?? BY_AGENT
