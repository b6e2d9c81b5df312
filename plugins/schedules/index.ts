import { type RowDefinition, rowsOf } from '@drover/plugin'

/** Runs that start by cron, at an interval or once, and the tools with which an agent sets its own. */
export const rows: RowDefinition[] = [
  ...rowsOf('session-store', { 'schedule-store': () => import('./store/plugin.ts') }),
  ...rowsOf('tool-executor', { 'schedule-tools': () => import('./worker.ts') }),
  ...rowsOf('api', { 'schedule-routes': () => import('./api.ts') }),
  // It has no default row. A patch inserts one for each schedule.
  {
    name: 'drover-harness/schedule',
    service: 'session-store',
    load: () => import('./store/row.ts'),
  },
]
