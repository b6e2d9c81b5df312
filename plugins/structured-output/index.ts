import { type BuiltIn, rowsOf } from '@drover/kernel/rows'

/** Validates a run's answer against its `outputSchema`. */
export const rows: BuiltIn[] = [
  ...rowsOf('agent-loop', { 'structured-output': () => import('./loop.ts') }),
]
