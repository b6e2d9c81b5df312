import { type RowDefinition, rowsOf } from '@drover/plugin'

/** Validates a run's answer against its `outputSchema`. */
export const rows: RowDefinition[] = rowsOf('agent-loop', {
  'structured-output': () => import('./loop.ts'),
  'output-filter': () => import('./filter.ts'),
})
