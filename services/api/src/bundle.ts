import { type RowDefinition, rowsOf } from '@drover/plugin'

/** The rows of the `api` service itself. Features add their own routes. */
export const bundle: RowDefinition[] = rowsOf('api', {
  http: () => import('./http.ts'),
  'request-bodies': () => import('./memory/request-bodies.ts'),
  'response-buffers': () => import('./memory/response-buffers.ts'),
  'run-routes': () => import('./routes/runs.ts'),
  'session-routes': () => import('./routes/sessions.ts'),
  'event-routes': () => import('./routes/events.ts'),
  'change-routes': () => import('./routes/changes.ts'),
  'file-routes': () => import('./routes/files.ts'),
  'projection-routes': () => import('./routes/projections.ts'),
  'directory-routes': () => import('./routes/directory.ts'),
  'api-reference': () => import('./reference/routes.ts'),
})
