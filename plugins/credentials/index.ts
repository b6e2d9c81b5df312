import { type RowDefinition, rowsOf } from '@drover/plugin'

/** Credentials that tenants and end users store, for the tool calls that they make. */
export const rows: RowDefinition[] = [
  ...rowsOf('session-store', { 'stored-credentials': () => import('./store/methods.ts') }),
  ...rowsOf('tool-executor', { 'caller-credentials': () => import('./worker/credentials.ts') }),
  ...rowsOf('api', { 'credential-routes': () => import('./api.ts') }),
]
