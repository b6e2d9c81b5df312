import type { WorkspaceRef } from './providers.ts'
import { pathWithin } from './workspaces.ts'

/**
 * Has ripgrep, run in `folder`, pass over .git, what .gitignore names and what is out of reach, and end each path with NUL.
 * A later glob overrules an earlier one, so these go last.
 */
export function visibleFiles({ hidden }: WorkspaceRef, folder: string): string[] {
  const closed = hidden.flatMap((path) => pathWithin(`/${folder}`, `/${path}`) ?? [])
  return [
    ...['--no-config', '--hidden', '--no-require-git', '--no-messages', '--null', '--glob=!.git'],
    ...closed.map((path) => `--glob=!/${path.replace(/[\\*?[\]{} ]/g, '\\$&')}`),
  ]
}
