import { type BuiltIn, rowsOf } from '@drover/kernel/rows'

/** Serves agents through OpenAI's Chat Completions API. */
export const rows: BuiltIn[] = [...rowsOf('api', { 'openai-endpoint': () => import('./api.ts') })]
