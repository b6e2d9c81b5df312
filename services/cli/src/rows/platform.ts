import { type BuiltIn, rowsOf } from '@drover/kernel/rows'

export const rows: BuiltIn[] = [
  ...rowsOf('session-store', {
    erasure: () => import('@drover/session-store/erasure/erasure'),
    retention: () => import('@drover/session-store/erasure/retention'),
    'session-import': () => import('@drover/session-store/transfer/import'),
    'key-store': () => import('@drover/session-store/tenants/keys'),
    traces: () => import('@drover/session-store/telemetry/traces'),
    'turn-log': () => import('@drover/session-store/telemetry/turn-log'),
    'turn-metrics': () => import('@drover/session-store/telemetry/turn-metrics'),
    'queue-metrics': () => import('@drover/session-store/telemetry/queue-metrics'),
  }),
  ...rowsOf(['api', 'tool-executor'], { 'erase-files': () => import('@drover/plugin/erase-files') }),
  ...rowsOf('llm-gateway', { 'model-metrics': () => import('@drover/llm-gateway/metrics') }),
  ...rowsOf('tool-executor', { 'trace-context': () => import('@drover/tool-executor/trace-context') }),
  ...rowsOf('api', {
    'erasure-routes': () => import('@drover/api/routes/erasure'),
    'transfer-routes': () => import('@drover/api/routes/transfer'),
    'tenant-keys': () => import('@drover/api/tenants/keys'),
    oidc: () => import('@drover/api/tenants/oidc'),
    'request-quotas': () => import('@drover/api/tenants/quotas'),
    'http-metrics': () => import('@drover/api/metrics'),
  }),
]
