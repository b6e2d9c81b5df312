import { type BuiltIn, rowsOf } from '@drover/kernel/rows'

export const bundle: BuiltIn[] = [
  ...rowsOf('api', {
    http: () => import('./http.ts'),
    'api-key': () => import('./api-key.ts'),
    'run-routes': () => import('./routes/runs.ts'),
    'session-routes': () => import('./routes/sessions.ts'),
    'event-routes': () => import('./routes/events.ts'),
    'file-routes': () => import('./routes/files.ts'),
    'fork-routes': () => import('./routes/forks.ts'),
    'approval-routes': () => import('./routes/approvals.ts'),
    'projection-routes': () => import('./routes/projections.ts'),
    'compact-route': () => import('./routes/compact.ts'),
    'usage-routes': () => import('./routes/usage.ts'),
    'guidance-uploads': () => import('./guidance-uploads.ts'),
    'question-routes': () => import('./routes/questions.ts'),
    'todo-projection': () => import('./todos.ts'),
    'erasure-routes': () => import('./routes/erasure.ts'),
    'user-routes': () => import('./routes/users.ts'),
    'transfer-routes': () => import('./routes/transfer.ts'),
    'tenant-keys': () => import('./tenants/keys.ts'),
    oidc: () => import('./tenants/oidc.ts'),
    'request-quotas': () => import('./tenants/quotas.ts'),
    'http-metrics': () => import('./metrics.ts'),
    'directory-routes': () => import('./routes/directory.ts'),
    'api-reference': () => import('./reference/routes.ts'),
    'openai-endpoint': () => import('./openai/routes.ts'),
    'ag-ui-endpoint': () => import('./ag-ui/routes.ts'),
  }),
  // A patch inserts these.
  { name: 'drover-harness/webhook', service: 'api', load: () => import('./webhook.ts') },
]
