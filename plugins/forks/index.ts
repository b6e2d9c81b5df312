import { type RowDefinition, rowsOf } from '@drover/plugin'

/** Forks, exports and imports of sessions. */
export const rows: RowDefinition[] = [
  ...rowsOf('session-store', {
    forks: () => import('./store/forks.ts'),
    'session-import': () => import('./store/import.ts'),
  }),
  ...rowsOf('api', {
    'fork-routes': () => import('./api/forks.ts'),
    'transfer-routes': () => import('./api/transfer.ts'),
  }),
]
