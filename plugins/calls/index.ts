import { SERVICES } from '@drover/contracts/ids'
import { type RowDefinition, rowsOf } from '@drover/plugin'

/** Lists and answers the calls of the tools that a caller runs. */
export const rows: RowDefinition[] = [
  ...rowsOf(SERVICES, { 'caller-calls': () => import('./client.ts') }),
  ...rowsOf('api', { 'call-routes': () => import('./api.ts') }),
]
