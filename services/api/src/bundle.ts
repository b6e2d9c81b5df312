import { rowsOf } from '@drover/kernel/rows'

export const bundle = rowsOf('api', {
  http: () => import('./http.ts'),
  'api-key': () => import('./api-key.ts'),
  'run-routes': () => import('./routes/runs.ts'),
  'session-routes': () => import('./routes/sessions.ts'),
  'event-routes': () => import('./routes/events.ts'),
})
