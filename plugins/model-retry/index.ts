import { type BuiltIn, rowsOf } from '@drover/kernel/rows'

/** Retries and fallback routes for failed model calls. */
export const rows: BuiltIn[] = [
  ...rowsOf('agent-loop', { 'model-retry': () => import('./loop.ts') }),
]
