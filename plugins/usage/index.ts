import { type BuiltIn, rowsOf } from '@drover/kernel/rows'

/** Token usage and cost, by session and by day. */
export const rows: BuiltIn[] = [
  ...rowsOf('session-store', { 'tenant-usage': () => import('./store.ts') }),
  ...rowsOf('api', { 'usage-routes': () => import('./api.ts') }),
]
