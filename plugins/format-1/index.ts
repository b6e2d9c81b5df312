import { type RowDefinition, rowsOf } from '@drover/plugin'

/** Takes over the workspaces that format 1 kept in folders on a shared volume. */
export const rows: RowDefinition[] = [
  ...rowsOf('session-store', { 'old-workspaces': () => import('./store/take-over.ts') }),
  ...rowsOf(['tool-executor', 'api'], { 'old-volume': () => import('./reader/volume.ts') }),
]
