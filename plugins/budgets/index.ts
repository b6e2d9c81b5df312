import { type BuiltIn, rowsOf } from '@drover/kernel/rows'

/** Limits on the steps, tokens, cost and time of a turn. */
export const rows: BuiltIn[] = [...rowsOf('agent-loop', { budget: () => import('./loop.ts') })]
