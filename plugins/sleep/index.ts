import { type RowDefinition, rowsOf } from '@drover/plugin'

/** The `sleep` tool: a parked call that its alarm answers, unless a steer does so first. */
export const rows: RowDefinition[] = [
  ...rowsOf('session-store', { 'sleep-steering': () => import('./store.ts') }),
  ...rowsOf('tool-executor', { 'sleep-tool': () => import('./worker.ts') }),
]
