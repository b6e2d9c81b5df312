import { type RowDefinition, rowsOf } from '@drover/plugin'

/** Serves agents through the AG-UI protocol. */
export const rows: RowDefinition[] = rowsOf('api', { 'ag-ui-endpoint': () => import('./api.ts') })
