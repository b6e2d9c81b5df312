import { type BuiltIn, rowsOf } from '@drover/kernel/rows'

export const bundle: BuiltIn[] = [
  ...rowsOf('api', {
    http: () => import('./http.ts'),
    'request-bodies': () => import('./request-bodies.ts'),
    'response-buffers': () => import('./response-buffers.ts'),
    'run-routes': () => import('./routes/runs.ts'),
    'session-routes': () => import('./routes/sessions.ts'),
    'event-routes': () => import('./routes/events.ts'),
    'file-routes': () => import('./routes/files.ts'),
    'projection-routes': () => import('./routes/projections.ts'),
    'directory-routes': () => import('./routes/directory.ts'),
    'api-reference': () => import('./reference/routes.ts'),
  }),
]
