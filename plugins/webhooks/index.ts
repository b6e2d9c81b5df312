import type { RowDefinition } from '@drover/plugin'

/** Posts signed notifications to a URL. */
export const rows: RowDefinition[] = [
  // It has no default row. A patch inserts one for each receiver.
  { name: 'drover-harness/webhook', service: 'api', load: () => import('./api.ts') },
]
