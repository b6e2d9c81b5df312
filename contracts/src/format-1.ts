/**
 * How session-store takes over the workspaces of format 1, which lie in folders on a volume. It has
 * a replica of `api` or tool-executor that sees the volume turn them into trees.
 */
import { z } from 'zod'
import type { ServiceName } from './ids.ts'
import { method } from './rpc.ts'
import { TreeId, WorkspaceName } from './workspaces.ts'

/** What a replica finds where the old volume would be. */
export interface OldVolume {
  /** It has folders that format 1 made, or the operator has named it as the old volume. */
  isRecognised: boolean
  /** It also holds the object store, so every replica shares it, as in format 1. */
  isShared: boolean
  /** The secret of `workspaces.key()` in format 1. */
  secret?: string
}

/** A snapshot that format 1 took for a session. */
export interface OldMark {
  session: string
  /** 1 is the start of turn 1, 2 its end, and 3 the start of turn 2. */
  moment: number
  /** In ms since 1970. */
  time: number
  tree: TreeId
  prepared: boolean
}

/** A workspace of format 1, as trees. */
export interface OldWorkspace {
  /** What its folder holds. */
  tree: TreeId
  /** The same, with what has been committed since it was last read. */
  merged: TreeId
  prepared: boolean
  /** Oldest first. Their trees are null except at the first reading. */
  marks: OldMark[]
  /** An old `api` is still receiving an upload. */
  isBusy: boolean
}

/** The parameters of a reading. `earlier` is what the last reading found, if there was one. */
export const OldWorkspaceRequest = WorkspaceName.safeExtend({
  family: z.string(),
  draft: z.uuid(),
  current: TreeId,
  earlier: TreeId.optional(),
})
export type OldWorkspaceRequest = z.infer<typeof OldWorkspaceRequest>

/** The methods that a reader of the old volume serves. */
export const oldVolumeMethods = (service: ServiceName) => ({
  inspect: method<OldVolume>()(service, 'format-1.inspect', z.object({}), 'session-store'),
  /** The keys of the named workspaces and users' directories, which may have no session left. */
  listShared: method<string[]>()(service, 'format-1.shared', z.object({}), 'session-store'),
  /** Those of the keys that have no folder. */
  findAbsent: method<string[]>()(service, 'format-1.absent', z.array(z.string()), 'session-store'),
  /** Uploads a workspace under the draft. Undefined if it has no folder. */
  read: method<OldWorkspace | undefined>()(
    service,
    'format-1.read',
    OldWorkspaceRequest,
    'session-store',
  ),
})
