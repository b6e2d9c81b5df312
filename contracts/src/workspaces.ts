/**
 * How a workspace's files commit with the log. The files are in the object store, as immutable
 * trees, and session-store records which tree is the workspace's current one.
 *
 * Every change has the same three steps: open a draft, upload under the draft's id, and commit the
 * new tree. The commit succeeds only if the draft is still live and its base is still current.
 */
import { z } from 'zod'
import { Id } from './ids.ts'
import { method } from './rpc.ts'
import { SessionRef } from './sessions.ts'
import { CallReport, Delivered } from './store.ts'

const STORE = 'session-store'

/** The id of a tree of files, or of a provider's snapshot. Null is the empty tree. */
export const TreeId = z.string().min(1).max(4096).nullable()
export type TreeId = z.infer<typeof TreeId>

/** Identifies a workspace. `key` is that of its `WorkspaceRef`, and starts with the tenant. */
export const WorkspaceName = z
  .object({ tenant: Id, key: z.string().max(1024) })
  .refine(({ tenant, key }) => key.startsWith(`${tenant}/`), 'the key is of another tenant')
export type WorkspaceName = z.infer<typeof WorkspaceName>

/** A workspace as its last commit left it. */
export interface WorkspaceState {
  /** A workspace shares its family, and so its objects, with its forks and isolated copies. */
  family: string
  tree: TreeId
  /** Its agent's `setup` has run. */
  prepared: boolean
}

/** A workspace that is open for a change. Collection keeps `tree`, and the draft's uploads. */
export interface Draft extends WorkspaceState {
  /** A UUID. It is never issued again. */
  draft: string
}

/** Replaces the tree `base` with `tree`, which was uploaded under `draft`. They may be the same. */
export const FilesCommit = z.object({
  draft: z.uuid(),
  base: TreeId,
  tree: TreeId,
  /**
   * What history records as the files before the change, if that is not `base`. A user's directory
   * or a provider's files can change between commits.
   */
  before: TreeId.optional(),
})
export type FilesCommit = z.infer<typeof FilesCommit>

/** What changed a workspace. */
export const ChangeCause = z.enum(['call', 'setup', 'upload', 'job', 'merge'])
export type ChangeCause = z.infer<typeof ChangeCause>

/** Why files were not committed. Nothing else of the same request was committed either. */
export type FilesRefusal =
  /** The workspace is at `tree` now. Merge, and commit again under the same draft with that base. */
  | { status: 'moved'; tree: TreeId }
  /** The draft is gone, and its uploads may be too. Open another, and upload again. */
  | { status: 'revoked' }

/** The outcome of a commit. `closed` means that its call or session no longer takes one. */
export type FilesOutcome = { status: 'committed' | 'closed' } | FilesRefusal

/** Returns a workspace's state, or undefined if nothing was ever written to it. */
export const GetWorkspace = method<WorkspaceState | undefined>()(
  STORE,
  'workspace.get',
  WorkspaceName,
)

/** Like `GetWorkspace`, for a call that reads. The workspace's next calls go to the sender. */
export const OpenToRead = method<WorkspaceState | undefined>()(
  STORE,
  'workspace.read',
  WorkspaceName.safeExtend({ pool: Id }),
  'tool-executor',
)

/**
 * Makes a call the one writer of its session's workspace, until it ends or drops its draft. Calls
 * get their turn in the order in which they first asked, and asking again gives the same draft.
 *
 * Without `wait`, it answers `busy` if the call has to wait, and keeps its place. `closed` means
 * that the call is closed, cancelled or held by another delivery.
 */
export const OpenToWrite = method<Draft | 'busy' | 'closed'>()(
  STORE,
  'workspace.write',
  Delivered.extend({ wait: z.boolean() }),
  'tool-executor',
)

/** Commits a call's files together with the report that parks or closes it. It ends the draft. */
export const CommitCall = method<FilesOutcome>()(
  STORE,
  'report.files',
  CallReport.extend({ files: FilesCommit }),
  'tool-executor',
)

/**
 * Opens a draft that is not a call's, as for an upload. It neither waits for the writer nor holds
 * it up. It is revoked after a day.
 */
export const OpenDraft = method<Draft>()(STORE, 'workspace.draft', WorkspaceName)

/**
 * Commits files by themselves, and adds the change to the history of `session`. It is safe to
 * repeat. It ends the draft, except that `setup` marks the workspace as prepared and keeps its
 * call's draft, whose base is then `tree`.
 */
export const CommitFiles = method<FilesOutcome>()(
  STORE,
  'workspace.commit',
  z.object({
    tenant: Id,
    session: SessionRef.optional(),
    files: FilesCommit,
    cause: ChangeCause.exclude(['call']),
  }),
)

/** Ends a draft without a commit. If it was the writer's, the next call gets its turn. */
export const DropDraft = method()(
  STORE,
  'workspace.drop',
  z.object({ tenant: Id, draft: z.uuid() }),
)

const Pin = z.object({ session: SessionRef, id: z.string().min(1).max(256) })

/**
 * Keeps the calls of the session's workspace on the sender, for as long as it accepts work. `id` is
 * unique in the session. If the sender is lost first, the store adds a job of `pinLostKind`.
 */
export const PinWorkspace = method()(
  STORE,
  'workspace.pin',
  Pin.extend({ pool: Id }),
  'tool-executor',
)

/** Removes a pin, if it is still there. */
export const UnpinWorkspace = method()(STORE, 'workspace.unpin', Pin, 'tool-executor')

/**
 * Returns a value that all processes of a deployment must share. The first `proposal` is stored,
 * and never changes. Undefined if there has been none.
 * - `objects`: the id of the object store.
 * - `key`: the secret that keys the versions of files in logs.
 */
export const AgreeOnSetting = method<string | undefined>()(
  STORE,
  'workspace.setting',
  z.object({ name: z.enum(['objects', 'key']), proposal: z.string().max(256).optional() }),
)
