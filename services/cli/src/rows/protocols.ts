import { type BuiltIn, rowsOf } from '@drover/kernel/rows'

export const rows: BuiltIn[] = [
  ...rowsOf('api', {
    'directory-routes': () => import('@drover/api/routes/directory'),
    'api-reference': () => import('@drover/api/reference/routes'),
    'openai-endpoint': () => import('@drover/api/openai/routes'),
  }),
  ...rowsOf('session-store', { 'recent-activity': () => import('@drover/session-store/activity') }),
]
