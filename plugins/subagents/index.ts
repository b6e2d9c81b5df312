import { type RowDefinition, rowsOf } from '@drover/plugin'

/** The `subagent` tool, which lets an agent delegate a task to a child session. */
export const rows: RowDefinition[] = [
  ...rowsOf('session-store', { subagents: () => import('./store/children.ts') }),
  ...rowsOf('agent-loop', {
    'subagent-prompt': () => import('./loop/prompt.ts'),
    'subagent-limits': () => import('./loop/limits.ts'),
  }),
  ...rowsOf('tool-executor', { 'subagent-tool': () => import('./worker.ts') }),
  ...rowsOf(['tool-executor', 'api'], { 'subagent-merges': () => import('./merge/serve.ts') }),
]
