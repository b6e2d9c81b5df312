import { type BuiltIn, rowsOf } from '@drover/kernel/rows'

/** Rate and concurrency limits on model calls. */
export const rows: BuiltIn[] = [
  ...rowsOf('llm-gateway', { 'model-limits': () => import('./gateway.ts') }),
]
