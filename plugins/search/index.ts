import { type RowDefinition, rowsOf } from '@drover/plugin'

/** Finds sessions by the words in their titles and messages. */
export const rows: RowDefinition[] = rowsOf('session-store', {
  'session-search': () => import('./store.ts'),
})
