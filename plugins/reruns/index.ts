import { type RowDefinition, rowsOf } from '@drover/plugin'

/** Reruns: a session's turns, played again against any agent with no side effect. */
export const rows: RowDefinition[] = [
  ...rowsOf('session-store', { 'rerun-store': () => import('./store/index.ts') }),
  ...rowsOf('agent-loop', { 'rerun-inputs': () => import('./loop.ts') }),
  ...rowsOf('tool-executor', { 'rerun-results': () => import('./worker.ts') }),
  ...rowsOf('api', { 'rerun-routes': () => import('./api.ts') }),
]
