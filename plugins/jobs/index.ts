import { type RowDefinition, rowsOf } from '@drover/plugin'

/** Background jobs: commands that go on after their call, and whose end wakes their session. */
export const rows: RowDefinition[] = [
  ...rowsOf('session-store', { 'job-records': () => import('./store.ts') }),
  ...rowsOf('tool-executor', { 'background-jobs': () => import('./worker/tools.ts') }),
]
