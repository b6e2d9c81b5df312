import { SERVICES } from '@drover/contracts/ids'
import { type RowDefinition, rowsOf } from '@drover/kernel/rows'

/**
 * The rows that several services share. A plugin that runs in several services has one `inject`
 * list, so most of these rows run in every service.
 */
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
    'object-store': () => import('@drover/workspace/shared-objects'),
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
