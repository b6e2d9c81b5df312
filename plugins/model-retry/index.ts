import { type RowDefinition, rowsOf } from '@drover/plugin'

/** Retries and fallback routes for failed model calls. */
export const rows: RowDefinition[] = rowsOf('agent-loop', {
  'model-retry': () => import('./loop.ts'),
})
