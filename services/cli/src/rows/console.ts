import { fileURLToPath } from 'node:url'
import type { BuiltIn } from '@drover/kernel/rows'

export const rows: BuiltIn[] = [
  {
    id: 'console',
    name: 'drover-harness/console',
    service: 'api',
    load: () => import('@drover/api/console/routes'),
    config: { root: fileURLToPath(new URL('dist', import.meta.resolve('@drover/console/package.json'))) },
  },
]
