import { type RowDefinition, rowsOf } from '@drover/plugin'

/** Lets an agent have more tools than a provider takes in one request. */
export const rows: RowDefinition[] = rowsOf('agent-loop', {
  'tool-search': () => import('./loop.ts'),
})
