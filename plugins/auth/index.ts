import { type RowDefinition, rowsOf } from '@drover/plugin'

/** API keys and OIDC tokens. */
export const rows: RowDefinition[] = [
  ...rowsOf('session-store', { 'key-store': () => import('./store.ts') }),
  ...rowsOf('api', {
    'api-key': () => import('./api/root-key.ts'),
    'tenant-keys': () => import('./api/keys.ts'),
    oidc: () => import('./api/oidc.ts'),
  }),
]
