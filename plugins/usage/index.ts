import { type RowDefinition, rowsOf } from '@drover/plugin'

/** Token usage and cost, by session and by day. */
export const rows: RowDefinition[] = [
  ...rowsOf('session-store', { 'tenant-usage': () => import('./store.ts') }),
  ...rowsOf('api', { 'usage-routes': () => import('./api.ts') }),
]
