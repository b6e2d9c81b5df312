import { type RowDefinition, rowsOf } from '@drover/plugin'

/** Deletes sessions and end users, on request or after a retention period. */
export const rows: RowDefinition[] = [
  ...rowsOf(['tool-executor', 'api'], { 'erase-files': () => import('./erase-files.ts') }),
  ...rowsOf('session-store', {
    erasure: () => import('./store/erasure.ts'),
    'object-collection': () => import('./store/collection.ts'),
    retention: () => import('./store/retention.ts'),
  }),
  ...rowsOf('api', {
    'erasure-routes': () => import('./api/sessions.ts'),
    'user-routes': () => import('./api/users.ts'),
  }),
]
