import { type BuiltIn, rowsOf } from '@drover/kernel/rows'

export const rows: BuiltIn[] = [
  ...rowsOf('session-store', {
    checkpoints: () => import('@drover/session-store/compaction'),
  }),
]
