import { SERVICES } from '@drover/contracts/ids'
import { type RowDefinition, rowsOf } from '@drover/plugin'

/** Agents that tenants store, with versions and traffic splits. */
export const rows: RowDefinition[] = [
  ...rowsOf(SERVICES, { 'stored-agents': () => import('./source.ts') }),
  ...rowsOf('session-store', { 'agent-store': () => import('./store/methods.ts') }),
  ...rowsOf('api', { 'agent-routes': () => import('./api.ts') }),
]
