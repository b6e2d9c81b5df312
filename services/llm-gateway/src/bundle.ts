import { rowsOf } from '@drover/kernel/rows'

export const bundle = rowsOf('llm-gateway', {
  'model-calls': () => import('./calls.ts'),
  'chat-completions': () => import('./providers/chat-completions.ts'),
})
