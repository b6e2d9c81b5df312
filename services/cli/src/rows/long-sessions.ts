import { type BuiltIn, rowsOf } from '@drover/kernel/rows'

export const rows: BuiltIn[] = [
  ...rowsOf('session-store', {
    checkpoints: () => import('@drover/session-store/compaction'),
    'tenant-usage': () => import('@drover/session-store/usage'),
  }),
  ...rowsOf('api', {
    'compact-route': () => import('@drover/api/routes/compact'),
    'usage-routes': () => import('@drover/api/routes/usage'),
  }),
  ...rowsOf('agent-loop', {
    compaction: () => import('@drover/agent-loop/compaction/compaction'),
    'structured-output': () => import('@drover/agent-loop/structured-output'),
    'repeat-reminder': () => import('@drover/agent-loop/repeats'),
  }),
  ...rowsOf('tool-executor', { spill: () => import('@drover/tool-executor/spill/spill') }),
]
