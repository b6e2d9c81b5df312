import { type RowDefinition, rowsOf } from '@drover/plugin'

/** Limits on the steps, tokens, cost and time of a turn. */
export const rows: RowDefinition[] = rowsOf('agent-loop', {
  budget: () => import('./loop.ts'),
  'budget-shares': () => import('./shares.ts'),
})
