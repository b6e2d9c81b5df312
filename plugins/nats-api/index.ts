import { type BuiltIn, rowsOf } from '@drover/kernel/rows'

/** Takes requests from NATS, and replies there. */
export const rows: BuiltIn[] = [
  ...rowsOf('session-store', {
    'nats-ingress': () => import('./store/ingress.ts'),
    'nats-replies': () => import('./store/replies.ts'),
  }),
]
