import { type BuiltIn, rowsOf } from '@drover/kernel/rows'

/** Limits on a tenant's requests. */
export const rows: BuiltIn[] = [...rowsOf('api', { 'request-quotas': () => import('./api.ts') })]
