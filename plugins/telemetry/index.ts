import { type RowDefinition, rowsOf } from '@drover/plugin'

/** OpenTelemetry traces, Prometheus metrics, and log lines about turns. */
export const rows: RowDefinition[] = [
  ...rowsOf('session-store', {
    traces: () => import('./store/traces.ts'),
    'turn-log': () => import('./store/turn-log.ts'),
    'turn-metrics': () => import('./store/turn-metrics.ts'),
    'queue-metrics': () => import('./store/queue-metrics.ts'),
    'stalled-turns': () => import('./store/stalled-turns.ts'),
  }),
  ...rowsOf('llm-gateway', { 'model-metrics': () => import('./gateway.ts') }),
  ...rowsOf('tool-executor', { 'trace-context': () => import('./worker.ts') }),
  ...rowsOf('api', { 'http-metrics': () => import('./api.ts') }),
]
