import { type RowDefinition, rowsOf } from '@drover/plugin'

/** Rate and concurrency limits on model calls. */
export const rows: RowDefinition[] = [
  ...rowsOf('llm-gateway', { 'model-limits': () => import('./gateway.ts') }),
]
