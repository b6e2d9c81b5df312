import { type BuiltIn, rowsOf } from '@drover/kernel/rows'

/** Keeps a history within the model's window, and spills large results. */
export const rows: BuiltIn[] = [
  ...rowsOf('session-store', { checkpoints: () => import('./store.ts') }),
  ...rowsOf('agent-loop', { compaction: () => import('./loop.ts') }),
  ...rowsOf('tool-executor', { spill: () => import('./worker.ts') }),
  ...rowsOf('api', { 'compact-route': () => import('./api.ts') }),
]
