import { type RowDefinition, rowsOf } from '@drover/plugin'

export const bundle: RowDefinition[] = [
  ...rowsOf('llm-gateway', {
    'model-calls': () => import('./calls.ts'),
    'model-providers': () => import('./providers/built-in.ts'),
    'text-in-flight': () => import('./text-in-flight.ts'),
  }),
  // Not loaded by default. A patch inserts a row of this plugin for each provider.
  {
    name: 'drover-harness/provider',
    service: 'llm-gateway',
    load: () => import('./providers/provider.ts'),
  },
]
