import { type BuiltIn, rowsOf } from '@drover/kernel/rows'

export const rows: BuiltIn[] = [
  ...rowsOf('agent-loop', { 'model-retry': () => import('@drover/agent-loop/retry') }),
  ...rowsOf('llm-gateway', { 'model-limits': () => import('@drover/llm-gateway/limits/plugin') }),
  { name: 'drover-harness/provider', service: 'llm-gateway', load: () => import('@drover/llm-gateway/providers/provider') },
]
