import { type RowDefinition, rowsOf } from '@drover/plugin'

/** The `todo_write` tool, and the `todos` projection that serves a session's current list. */
export const rows: RowDefinition[] = [
  ...rowsOf('tool-executor', { 'todo-tool': () => import('./worker.ts') }),
  ...rowsOf('api', { 'todo-projection': () => import('./api.ts') }),
]
