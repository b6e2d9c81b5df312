import type { BuiltIn } from '@drover/kernel/rows'

/** An MCP server's tools. */
export const rows: BuiltIn[] = [
  // A patch inserts it.
  { name: 'drover-harness/mcp', service: 'tool-executor', load: () => import('./worker.ts') },
]
