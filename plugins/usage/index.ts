import { type RowDefinition, rowsOf } from '@drover/plugin'

/** Reports of usage and cost, and caps on them. */
export const rows: RowDefinition[] = [
  ...rowsOf('session-store', {
    'tenant-usage': () => import('./store/index.ts'),
    'cap-store': () => import('./caps/store.ts'),
  }),
  ...rowsOf('agent-loop', { 'cap-check': () => import('./caps/loop.ts') }),
  ...rowsOf('api', {
    'usage-routes': () => import('./api/routes.ts'),
    'cap-routes': () => import('./caps/api.ts'),
  }),
]
