import { rowsOf } from '@drover/kernel/rows'

export const bundle = rowsOf('llm-gateway', {
  'model-calls': () => import('./calls.ts'),
  'model-providers': () => import('./providers/built-in.ts'),
})
