import { type BuiltIn, rowsOf } from '@drover/kernel/rows'

export const rows: BuiltIn[] = [
  ...rowsOf('api', {
    'directory-routes': () => import('@drover/api/routes/directory'),
    'api-reference': () => import('@drover/api/reference/routes'),
    'openai-endpoint': () => import('@drover/api/openai/routes'),
    'ag-ui-endpoint': () => import('@drover/api/ag-ui/routes'),
  }),
  { name: 'drover-harness/webhook', service: 'api', load: () => import('@drover/api/webhook') },
  ...rowsOf('session-store', { 'recent-activity': () => import('@drover/session-store/activity') }),
]
