import { type BuiltIn, rowsOf } from '@drover/kernel/rows'

/** Serves agents through the AG-UI protocol. */
export const rows: BuiltIn[] = [...rowsOf('api', { 'ag-ui-endpoint': () => import('./api.ts') })]
