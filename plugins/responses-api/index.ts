import { type RowDefinition, rowsOf } from '@drover/plugin'

/** Serves agents through OpenAI's Responses API. */
export const rows: RowDefinition[] = rowsOf('api', {
  'responses-endpoint': () => import('./api.ts'),
})
