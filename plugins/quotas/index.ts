import { type RowDefinition, rowsOf } from '@drover/plugin'

/** Limits on a tenant's requests. */
export const rows: RowDefinition[] = rowsOf('api', { 'request-quotas': () => import('./api.ts') })
