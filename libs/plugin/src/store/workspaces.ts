import type { Address } from '@drover/contracts/subjects'
import type {
  ChangeCause,
  Draft,
  FilesCommit,
  TreeId,
  WorkspaceName,
  WorkspaceState,
} from '@drover/contracts/workspaces'
import type { Generated } from 'kysely'

declare module '@deepseek-ai/cordis' {
  interface Context {
    /** Workspaces' current trees and drafts. In session-store only. */
    workspaceStore: WorkspaceStore
  }

  interface Events {
    /**
     * Awaited before a workspace is read or opened, so that a plugin can bring its files in from
     * elsewhere. If a listener throws, the request fails with that error.
     */
    'store/open-workspace'(workspace: WorkspaceName): Promise<void>
  }
}

/** Reads workspaces and opens drafts. To commit a draft, pass `files` to `ctx.journal.write`. */
export interface WorkspaceStore {
  /** Undefined if nothing was ever written to the workspace. */
  get(workspace: WorkspaceName): Promise<WorkspaceState | undefined>
  /** Opens a draft that neither waits for the workspace's writer nor holds it up. */
  openDraft(workspace: WorkspaceName): Promise<Draft>
  dropDraft(tenant: string, draft: string): Promise<void>
  /**
   * Revokes a family's drafts whose calls have ended, and other drafts that are a day old. Nothing
   * else removes them until a writer needs their place.
   */
  revokeAbandoned(family: string): Promise<void>
}

/** Files that commit with a write to a session. */
export interface FilesWrite extends FilesCommit {
  cause: ChangeCause
}

/**
 * The kind of job that the store adds, exactly once, for each pin of a worker that is lost. It
 * belongs to the pin's session, and its payload is a `LostPin`. A kind has one handler, so start
 * your pins' ids with your plugin's name and a slash, and pass that name here.
 */
export function pinLostKind(plugin?: string): string {
  return plugin ? `workspace/pin-lost/${plugin}` : 'workspace/pin-lost'
}

/** The payload of a job of `pinLostKind`. */
export interface LostPin {
  id: string
  worker: Address
}

/** The tables of workspaces. They are the truth about trees, which no event's data is. */
export interface WorkspaceTables {
  /** A workspace that has no row is empty. */
  workspaces: {
    key: string
    tenant: string
    /** Unique among all tenants. */
    family: string
    tree: TreeId
    prepared: Generated<boolean>
    /** A draft has ended without a commit since the last collection, and may have left packs. */
    has_litter: Generated<boolean>
    /** The worker that opened it last, and the pool of the call that did. */
    worker: Address | null
    pool: string | null
  }
  /** The live drafts. Deleting a row revokes its draft. */
  workspace_drafts: {
    id: Generated<string>
    tenant: string
    workspace: string
    /** The trees that it has been given to build on. The empty tree is left out. */
    bases: string[]
    /** For a call's draft: its session, and the token of its delivery. */
    session: string | null
    token: string | null
    /** Orders the calls that wait to be the writer. */
    place: Generated<string>
    is_writer: Generated<boolean>
    opened_at: Generated<Date>
  }
  /** A row for each commit that changed something. Within a workspace, `id` rises in commit order. */
  workspace_history: {
    id: Generated<string>
    tenant: string
    session: string | null
    /** The session's last event as of the commit. For a call, that is its result. */
    seq: number
    /** The session's open turn, if it had one. */
    turn: number | null
    /** The same as the time of the events that it committed with. */
    time: Date
    workspace: string
    family: string
    before: TreeId
    after: TreeId
    cause: ChangeCause
    /** Whether the workspace was prepared before the change. */
    prepared: boolean
    draft: string | null
  }
  workspace_pins: {
    tenant: string
    session: string
    id: string
    workspace: string
    worker: Address
    pool: string
  }
  workspace_settings: { name: string; value: string }
}
