import type { RowDefinition } from '@drover/plugin'

const features = await Promise.all([
  import('./auth/index.ts'),
  import('./quotas/index.ts'),
  import('./stored-agents/index.ts'),
  import('./workspace-prompt/index.ts'),
  import('./budgets/index.ts'),
  import('./model-retry/index.ts'),
  import('./model-limits/index.ts'),
  import('./compaction/index.ts'),
  import('./structured-output/index.ts'),
  import('./repeat-reminder/index.ts'),
  import('./approvals/index.ts'),
  import('./calls/index.ts'),
  import('./subagents/index.ts'),
  import('./jobs/index.ts'),
  import('./sleep/index.ts'),
  import('./skills/index.ts'),
  import('./todos/index.ts'),
  import('./forks/index.ts'),
  import('./erasure/index.ts'),
  import('./format-1/index.ts'),
  import('./usage/index.ts'),
  import('./search/index.ts'),
  import('./telemetry/index.ts'),
  import('./webhooks/index.ts'),
  import('./credentials/index.ts'),
  import('./mcp/index.ts'),
  import('./tool-search/index.ts'),
  import('./web-fetch/index.ts'),
  import('./nats-api/index.ts'),
  import('./openai-api/index.ts'),
  import('./ag-ui/index.ts'),
])

/** The rows of every feature. Their order is the order of their listeners. */
export const bundle: RowDefinition[] = features.flatMap(({ rows }) => rows)
