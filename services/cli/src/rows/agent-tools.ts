import { SERVICES } from '@drover/contracts/ids'
import { type BuiltIn, rowsOf } from '@drover/kernel/rows'

export const rows: BuiltIn[] = [
  ...rowsOf(SERVICES, { questions: () => import('@drover/plugin/questions') }),
  ...rowsOf('session-store', {
    'question-expiry': () => import('@drover/session-store/parking/question-expiry'),
    subagents: () => import('@drover/session-store/subagents/subagents'),
  }),
  ...rowsOf('agent-loop', {
    'subagent-prompt': () => import('@drover/agent-loop/delegation'),
    'guidance-prompt': () => import('@drover/agent-loop/guidance'),
  }),
  ...rowsOf('tool-executor', {
    'question-tool': () => import('@drover/tool-executor/ask-user-question'),
    'skill-tool': () => import('@drover/tool-executor/skill'),
    'subagent-tool': () => import('@drover/tool-executor/subagent'),
    'todo-tool': () => import('@drover/tool-executor/todo-write'),
    'web-fetch-tool': () => import('@drover/tool-executor/web/web-fetch'),
  }),
  ...rowsOf(['tool-executor', 'api'], { 'guidance-reader': () => import('@drover/plugin/guidance/reader') }),
  ...rowsOf('api', {
    'guidance-uploads': () => import('@drover/api/guidance-uploads'),
    'question-routes': () => import('@drover/api/routes/questions'),
    'todo-projection': () => import('@drover/api/todos'),
  }),
  { name: 'drover-harness/mcp', service: 'tool-executor', load: () => import('@drover/tool-executor/mcp/mcp') },
]
