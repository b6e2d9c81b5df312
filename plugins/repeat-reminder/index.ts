import { type BuiltIn, rowsOf } from '@drover/kernel/rows'

/** Reminds a model that keeps making the same call. */
export const rows: BuiltIn[] = [
  ...rowsOf('agent-loop', { 'repeat-reminder': () => import('./loop.ts') }),
]
