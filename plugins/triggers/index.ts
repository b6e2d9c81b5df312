import { type RowDefinition, rowsOf } from '@drover/plugin'

/** URLs that start a run for each webhook that another system sends. */
export const rows: RowDefinition[] = [
  ...rowsOf('session-store', { 'trigger-repeats': () => import('./store.ts') }),
  // It has no default row. A patch inserts one for each sender.
  { name: 'drover-harness/trigger', service: 'api', load: () => import('./api.ts') },
]
