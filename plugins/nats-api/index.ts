import { type BuiltIn, rowsOf } from '@drover/kernel/rows'

/** The NATS API: other services publish requests to one stream, and read replies from another. */
export const rows: BuiltIn[] = [
  ...rowsOf('session-store', {
    'nats-ingress': () => import('./store/ingress.ts'),
    'nats-replies': () => import('./store/replies.ts'),
  }),
]
