import { fileURLToPath } from 'node:url'
import { bundle as agentLoop } from '@drover/agent-loop/bundle'
import { bundle as api } from '@drover/api/bundle'
import type { RowDefinition } from '@drover/kernel/rows'
import { bundle as llmGateway } from '@drover/llm-gateway/bundle'
import { bundle as features } from '@drover/plugins/bundle'
import { bundle as shared } from '@drover/runtime/bundle'
import { bundle as sessionStore } from '@drover/session-store/bundle'
import { bundle as toolExecutor } from '@drover/tool-executor/bundle'

/** This row is here because only the CLI may know where the console's files are. */
const webConsole: RowDefinition = {
  id: 'console',
  name: 'drover-harness/console',
  service: 'api',
  load: () => import('@drover/api/console/routes'),
  config: {
    root: fileURLToPath(new URL('.', import.meta.resolve('#console/index.html'))),
  },
}

/** The built-in bundles, by name. */
export const BUNDLES: Record<string, RowDefinition[]> = {
  base: [
    shared,
    sessionStore,
    agentLoop,
    llmGateway,
    toolExecutor,
    features.filter(({ service }) => service !== 'api'),
  ].flat(),
  web: [...api, ...features.filter(({ service }) => service === 'api'), webConsole],
}
