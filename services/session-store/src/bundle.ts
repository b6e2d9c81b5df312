import { rowsOf } from '@drover/kernel/rows'

export const bundle = rowsOf('session-store', {
  postgres: () => import('./postgres/database.ts'),
  persistence: () => import('./postgres/persistence.ts'),
  journal: () => import('./log/journal.ts'),
  'log-methods': () => import('./log/methods.ts'),
  streams: () => import('./work/topology.ts'),
  dispatcher: () => import('./work/dispatcher.ts'),
  'tool-queues': () => import('./work/tool-queues.ts'),
  waits: () => import('./work/waiting.ts'),
  admission: () => import('./work/admission.ts'),
  takeover: () => import('./work/takeover.ts'),
  overdue: () => import('./work/overdue.ts'),
  jobs: () => import('./work/jobs.ts'),
  adoption: () => import('./work/lanes.ts'),
  relay: () => import('./relay/relay.ts'),
  intake: () => import('./intake/intake.ts'),
  runs: () => import('./intake/runs.ts'),
  'event-replay': () => import('./relay/replay.ts'),
  'feed-cursors': () => import('./feeds/cursors.ts'),
  'recent-activity': () => import('./activity.ts'),
})
