import { type BuiltIn, rowsOf } from '@drover/kernel/rows'

export const bundle: BuiltIn[] = [
  ...rowsOf('llm-gateway', {
    'model-calls': () => import('./calls.ts'),
    'model-providers': () => import('./providers/built-in.ts'),
    'text-in-flight': () => import('./text-in-flight.ts'),
  }),
  // A patch inserts these.
  {
    name: 'drover-harness/provider',
    service: 'llm-gateway',
    load: () => import('./providers/provider.ts'),
  },
]
