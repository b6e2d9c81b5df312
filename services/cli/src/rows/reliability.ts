import { type BuiltIn, rowsOf } from '@drover/kernel/rows'

export const rows: BuiltIn[] = [
  ...rowsOf('session-store', {
    'nats-ingress': () => import('@drover/session-store/ingress/ingress'),
    'nats-replies': () => import('@drover/session-store/ingress/replies'),
    'event-replay': () => import('@drover/session-store/relay/replay'),
  }),
  ...rowsOf('llm-gateway', { 'text-in-flight': () => import('@drover/llm-gateway/text-in-flight') }),
]
