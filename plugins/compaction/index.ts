import { type RowDefinition, rowsOf } from '@drover/plugin'

/** Keeps a history within the model's window, and spills large results. */
export const rows: RowDefinition[] = [
  ...rowsOf('session-store', { checkpoints: () => import('./store.ts') }),
  ...rowsOf('agent-loop', {
    compaction: () => import('./loop.ts'),
    'result-limits': () => import('./results.ts'),
  }),
  ...rowsOf('tool-executor', { spill: () => import('./worker.ts') }),
  ...rowsOf('api', { 'compact-route': () => import('./api.ts') }),
]
