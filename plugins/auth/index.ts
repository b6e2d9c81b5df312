import { type BuiltIn, rowsOf } from '@drover/kernel/rows'

/** API keys and OIDC tokens. */
export const rows: BuiltIn[] = [
  ...rowsOf('session-store', { 'key-store': () => import('./store.ts') }),
  ...rowsOf('api', {
    'api-key': () => import('./api/root-key.ts'),
    'tenant-keys': () => import('./api/keys.ts'),
    oidc: () => import('./api/oidc.ts'),
  }),
]
