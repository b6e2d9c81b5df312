import { type BuiltIn, rowsOf } from '@drover/kernel/rows'

export const rows: BuiltIn[] = [
  ...rowsOf('session-store', {
    checkpoints: () => import('@drover/session-store/compaction'),
  }),
  ...rowsOf('agent-loop', {
    compaction: () => import('@drover/agent-loop/compaction/compaction'),
    'structured-output': () => import('@drover/agent-loop/structured-output'),
    'repeat-reminder': () => import('@drover/agent-loop/repeats'),
  }),
  ...rowsOf('tool-executor', { spill: () => import('@drover/tool-executor/spill/spill') }),
]
