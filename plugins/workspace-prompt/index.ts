import { type RowDefinition, rowsOf } from '@drover/plugin'

/** The section of the system prompt that describes the workspace and the sandbox. */
export const rows: RowDefinition[] = rowsOf('agent-loop', {
  'workspace-prompt': () => import('./loop.ts'),
})
