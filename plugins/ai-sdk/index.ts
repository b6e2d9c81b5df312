import { type RowDefinition, rowsOf } from '@drover/plugin'

/** Serves agents to the Vercel AI SDK's `useChat`. */
export const rows: RowDefinition[] = rowsOf('api', { 'ai-sdk-endpoint': () => import('./api.ts') })
