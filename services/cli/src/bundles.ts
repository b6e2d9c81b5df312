import { bundle as agentLoop } from '@drover/agent-loop/bundle'
import { bundle as api } from '@drover/api/bundle'
import type { BuiltIn } from '@drover/kernel/rows'
import { bundle as llmGateway } from '@drover/llm-gateway/bundle'
import { bundle as shared } from '@drover/plugin/bundle'
import { bundle as sessionStore } from '@drover/session-store/bundle'
import { bundle as toolExecutor } from '@drover/tool-executor/bundle'
import { rows as agentTools } from './rows/agent-tools.ts'
import { rows as consoleRows } from './rows/console.ts'
import { rows as files } from './rows/files.ts'
import { rows as longSessions } from './rows/long-sessions.ts'
import { rows as models } from './rows/models.ts'
import { rows as platform } from './rows/platform.ts'
import { rows as plugins } from './rows/plugins.ts'
import { rows as protocols } from './rows/protocols.ts'
import { rows as reliability } from './rows/reliability.ts'

const all = [
  shared,
  sessionStore,
  agentLoop,
  llmGateway,
  toolExecutor,
  api,
  files,
  models,
  reliability,
  plugins,
  longSessions,
  agentTools,
  platform,
  protocols,
  consoleRows,
].flat()

/** The bundles that ship. */
export const BUNDLES: Record<string, BuiltIn[]> = {
  base: all.filter(({ service }) => service !== 'api'),
  web: all.filter(({ service }) => service === 'api'),
}
