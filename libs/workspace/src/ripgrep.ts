import type { WorkspaceRef } from '@drover/plugin'
import { pathWithin } from './workspaces.ts'

/**
 * Arguments that make ripgrep, run in `folder`, skip .git, ignored files and hidden paths, and end
 * each path with NUL. Put them last, since a later glob overrides an earlier one.
 */
export function visibleFiles({ hidden }: WorkspaceRef, folder: string): string[] {
  const closed = hidden.flatMap((path) => pathWithin(`/${folder}`, `/${path}`) ?? [])
  return [
    ...['--no-config', '--hidden', '--no-require-git', '--no-messages', '--null', '--glob=!.git'],
    ...closed.map((path) => `--glob=!/${path.replace(/[\\*?[\]{} ]/g, '\\$&')}`),
  ]
}
