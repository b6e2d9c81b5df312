import { type RowDefinition, rowsOf } from '@drover/plugin'

/** Serves agents through OpenAI's Chat Completions API. */
export const rows: RowDefinition[] = rowsOf('api', { 'openai-endpoint': () => import('./api.ts') })
