import { type RowDefinition, rowsOf } from '@drover/plugin'

/** Puts a workspace's AGENTS.md and skills in the system prompt, and adds the `skill` tool. */
export const rows: RowDefinition[] = [
  ...rowsOf(['tool-executor', 'api'], { 'guidance-reader': () => import('./reader.ts') }),
  ...rowsOf('agent-loop', { 'guidance-prompt': () => import('./loop.ts') }),
  ...rowsOf('tool-executor', { 'skill-tool': () => import('./worker.ts') }),
  ...rowsOf('api', { 'guidance-uploads': () => import('./api.ts') }),
]
