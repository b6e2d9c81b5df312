import { SERVICES } from '@drover/contracts/ids'
import { type RowDefinition, rowsOf } from '@drover/kernel/rows'

/** The rows of more than one service. A plugin that names several injects the same things in each, so most are in all. */
export const bundle: RowDefinition[] = [
  ...rowsOf(SERVICES, {
    bus: () => import('./bus.ts'),
    store: () => import('./store.ts'),
    sessions: () => import('./sessions.ts'),
    agents: () => import('./agents.ts'),
    roster: () => import('./roster.ts'),
    credentials: () => import('./credentials.ts'),
    tools: () => import('./tools.ts'),
    llm: () => import('./llm.ts'),
    'system-prompt': () => import('./system-prompt.ts'),
    'event-consumers': () => import('./feeds/consumers.ts'),
  }),
  ...rowsOf(['llm-gateway', 'api'], { redis: () => import('./redis.ts') }),
  ...rowsOf(['tool-executor', 'api'], {
    workspaces: () => import('@drover/workspace/workspaces'),
    fs: () => import('@drover/workspace/local-fs'),
    'workspace-history': () => import('@drover/workspace/history'),
  }),
  {
    id: 'default',
    name: 'drover-harness/agent',
    service: SERVICES,
    load: () => import('./agent.ts'),
  },
]
