import { rowsOf } from '@drover/kernel/rows'

export const bundle = rowsOf('agent-loop', {
  'wake-ups': () => import('./wake-ups.ts'),
  catalog: () => import('./catalog.ts'),
  loop: () => import('./loop.ts'),
})
