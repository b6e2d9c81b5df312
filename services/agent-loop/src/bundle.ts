import { rowsOf } from '@drover/kernel/rows'

export const bundle = rowsOf('agent-loop', {
  'wake-ups': () => import('./wake-ups.ts'),
  catalog: () => import('./catalog.ts'),
  loop: () => import('./loop.ts'),
  budget: () => import('./budget.ts'),
  'workspace-prompt': () => import('./workspace-prompt.ts'),
  'model-retry': () => import('./retry.ts'),
  compaction: () => import('./compaction/compaction.ts'),
  'structured-output': () => import('./structured-output.ts'),
  'repeat-reminder': () => import('./repeats.ts'),
  'subagent-prompt': () => import('./delegation.ts'),
  'guidance-prompt': () => import('./guidance.ts'),
})
