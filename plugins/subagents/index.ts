import { type BuiltIn, rowsOf } from '@drover/kernel/rows'

/** Child sessions that an agent hands tasks to. */
export const rows: BuiltIn[] = [
  ...rowsOf('session-store', { subagents: () => import('./store.ts') }),
  ...rowsOf('agent-loop', { 'subagent-prompt': () => import('./loop.ts') }),
  ...rowsOf('tool-executor', { 'subagent-tool': () => import('./worker.ts') }),
]
