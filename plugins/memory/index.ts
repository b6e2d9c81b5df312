import { type RowDefinition, rowsOf } from '@drover/plugin'

/** The opt-in `memory` tool, whose notes outlast a session, and the routes to read and erase them. */
export const rows: RowDefinition[] = [
  ...rowsOf('session-store', { 'memory-store': () => import('./store/methods.ts') }),
  ...rowsOf('tool-executor', { 'memory-tool': () => import('./worker.ts') }),
  ...rowsOf('api', { 'memory-routes': () => import('./api.ts') }),
]
