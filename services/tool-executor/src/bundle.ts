import { rowsOf } from '@drover/kernel/rows'

export const bundle = rowsOf('tool-executor', {
  worker: () => import('./worker.ts'),
  'tool-timeout': () => import('./timeout.ts'),
})
