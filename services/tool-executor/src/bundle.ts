import { type RowDefinition, rowsOf } from '@drover/plugin'

export const bundle: RowDefinition[] = [
  ...rowsOf('tool-executor', {
    worker: () => import('./worker.ts'),
    'tool-timeout': () => import('./timeout.ts'),
    'output-policy': () => import('./output-policy.ts'),
    subprocess: () => import('./sandbox/subprocess.ts'),
    sandbox: () => import('./sandbox/bubblewrap.ts'),
    'workspace-access': () => import('./workspaces/access.ts'),
    'bash-tool': () => import('./files/bash.ts'),
    'read-tool': () => import('./files/read.ts'),
    'edit-tools': () => import('./files/edit.ts'),
    'search-tools': () => import('./files/search.ts'),
  }),
]
