import { type BuiltIn, rowsOf } from '@drover/kernel/rows'

/** A workspace's AGENTS.md and skills. */
export const rows: BuiltIn[] = [
  ...rowsOf(['tool-executor', 'api'], { 'guidance-reader': () => import('./reader.ts') }),
  ...rowsOf('agent-loop', { 'guidance-prompt': () => import('./loop.ts') }),
  ...rowsOf('tool-executor', { 'skill-tool': () => import('./worker.ts') }),
  ...rowsOf('api', { 'guidance-uploads': () => import('./api.ts') }),
]
