import { type BuiltIn, rowsOf } from '@drover/kernel/rows'

export const rows: BuiltIn[] = [
  ...rowsOf(['tool-executor', 'api'], {
    workspaces: () => import('@drover/plugin/workspace/workspaces'),
    fs: () => import('@drover/plugin/workspace/local-fs'),
    'workspace-history': () => import('@drover/plugin/workspace/history'),
  }),
  ...rowsOf('tool-executor', {
    subprocess: () => import('@drover/tool-executor/sandbox/subprocess'),
    sandbox: () => import('@drover/tool-executor/sandbox/bubblewrap'),
    'workspace-access': () => import('@drover/tool-executor/files/access'),
    'bash-tool': () => import('@drover/tool-executor/files/bash'),
    'read-tool': () => import('@drover/tool-executor/files/read'),
    'edit-tools': () => import('@drover/tool-executor/files/edit'),
    'search-tools': () => import('@drover/tool-executor/files/search'),
  }),
  ...rowsOf('agent-loop', { 'workspace-prompt': () => import('@drover/agent-loop/workspace-prompt') }),
  ...rowsOf('session-store', { forks: () => import('@drover/session-store/forks/forks') }),
  ...rowsOf('api', {
    'file-routes': () => import('@drover/api/routes/files'),
    'fork-routes': () => import('@drover/api/routes/forks'),
  }),
]
