import { type RowDefinition, rowsOf } from '@drover/plugin'

/** Reminds a model that keeps making the same call. */
export const rows: RowDefinition[] = rowsOf('agent-loop', {
  'repeat-reminder': () => import('./loop.ts'),
})
