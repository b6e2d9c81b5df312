/**
 * A provider of `fs` shows files as soon as they are written, so an unfinished `setup` needs a
 * marker: the workspace may hold credentials, and files that will be removed. The built-in `fs`
 * needs none, since it shows only what was committed.
 */
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { DroverError } from '@drover/contracts/errors'
import type { WorkspaceRef } from '@drover/plugin'

/** The marker, which exists from the start of a `setup` until that succeeds or is undone. */
export const preparingFile = ({ state }: WorkspaceRef): string => join(state, 'preparing')

/** True if a setup is running on a provider's files, or its worker died. */
export function isPreparing(workspace: WorkspaceRef): boolean {
  return existsSync(preparingFile(workspace))
}

/** Throws SESSION_BUSY if the workspace's setup has not finished. */
export function refuseIfPreparing(workspace: WorkspaceRef): void {
  if (isPreparing(workspace))
    throw new DroverError(
      'SESSION_BUSY',
      "the workspace's setup has not finished. Try again once it has",
    )
}
