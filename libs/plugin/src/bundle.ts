import { SERVICES } from '@drover/contracts/ids'
import { type BuiltIn, rowsOf } from '@drover/kernel/rows'

/** A plugin that names several services injects the same things in each, so these rows are in all of them. */
export const bundle: BuiltIn[] = [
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
  }),
  ...rowsOf(['llm-gateway', 'api'], { redis: () => import('./redis.ts') }),
  { id: 'default', name: 'drover-harness/agent', service: SERVICES, load: () => import('./agent.ts') },
]
