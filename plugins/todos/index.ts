import { type BuiltIn, rowsOf } from '@drover/kernel/rows'

/** An agent's to-do list. */
export const rows: BuiltIn[] = [
  ...rowsOf('tool-executor', { 'todo-tool': () => import('./worker.ts') }),
  ...rowsOf('api', { 'todo-projection': () => import('./api.ts') }),
]
