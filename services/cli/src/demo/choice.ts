import type { Environment } from '@drover/kernel/load'
import { bundleRows } from '@drover/kernel/patches'
import type { RowDefinition, Tree } from '@drover/kernel/rows'
import { hasProvider } from '@drover/llm-gateway/providers/configured'

const DEMO: RowDefinition = {
  id: 'demo-model',
  name: 'drover-harness/demo',
  service: 'llm-gateway',
  load: () => import('./model.ts'),
}

/**
 * Adds the demo model if no other model is configured. It is in no bundle, so `serve` never falls
 * back to it.
 */
export function withDemo(tree: Tree, env: Environment): Tree {
  const wanted = env.DROVER_MODEL
    ? env.DROVER_MODEL.startsWith('demo/')
    : !hasProvider(env, tree.rows)
  return wanted
    ? { rows: [...tree.rows, ...bundleRows('demo', [DEMO])], builtIns: [...tree.builtIns, DEMO] }
    : tree
}
