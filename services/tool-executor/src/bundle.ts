import { type BuiltIn, rowsOf } from '@drover/kernel/rows'

export const bundle: BuiltIn[] = [
  ...rowsOf('tool-executor', {
    worker: () => import('./worker.ts'),
    'tool-timeout': () => import('./timeout.ts'),
    subprocess: () => import('./sandbox/subprocess.ts'),
    sandbox: () => import('./sandbox/bubblewrap.ts'),
    'workspace-access': () => import('./files/access.ts'),
    'bash-tool': () => import('./files/bash.ts'),
    'read-tool': () => import('./files/read.ts'),
    'edit-tools': () => import('./files/edit.ts'),
    'search-tools': () => import('./files/search.ts'),
    spill: () => import('./spill/spill.ts'),
    'question-tool': () => import('./ask-user-question.ts'),
    'skill-tool': () => import('./skill.ts'),
    'subagent-tool': () => import('./subagent.ts'),
    'todo-tool': () => import('./todo-write.ts'),
    'web-fetch-tool': () => import('./web/web-fetch.ts'),
    'trace-context': () => import('./trace-context.ts'),
  }),
  // A patch inserts these.
  { name: 'drover-harness/mcp', service: 'tool-executor', load: () => import('./mcp/mcp.ts') },
]
