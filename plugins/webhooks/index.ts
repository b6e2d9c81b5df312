import type { BuiltIn } from '@drover/kernel/rows'

/** Posts signed notifications to a URL. */
export const rows: BuiltIn[] = [
  // A patch inserts it.
  { name: 'drover-harness/webhook', service: 'api', load: () => import('./api.ts') },
]
