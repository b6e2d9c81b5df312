import { type RowDefinition, rowsOf } from '@drover/plugin'

/** Offers the tools of MCP servers to agents. */
export const rows: RowDefinition[] = [
  ...rowsOf('agent-loop', { 'mcp-tool-names': () => import('./loop.ts') }),
  // Not loaded by default. A patch inserts a row of this plugin for each server.
  { name: 'drover-harness/mcp', service: 'tool-executor', load: () => import('./worker.ts') },
]
