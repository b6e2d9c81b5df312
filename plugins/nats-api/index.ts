import { type RowDefinition, rowsOf } from '@drover/plugin'

/** The NATS API: other services publish requests to one stream, and read replies from another. */
export const rows: RowDefinition[] = [
  ...rowsOf('session-store', {
    'nats-ingress': () => import('./store/ingress.ts'),
    'nats-replies': () => import('./store/replies.ts'),
  }),
]
