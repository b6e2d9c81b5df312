import { type BuiltIn, rowsOf } from '@drover/kernel/rows'

/** The `subagent` tool, which lets an agent delegate a task to a child session. */
export const rows: BuiltIn[] = [
  ...rowsOf('session-store', { subagents: () => import('./store.ts') }),
  ...rowsOf('agent-loop', { 'subagent-prompt': () => import('./loop.ts') }),
  ...rowsOf('tool-executor', { 'subagent-tool': () => import('./worker.ts') }),
]
