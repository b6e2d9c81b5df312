import type { Draft, FilesCommit, FilesOutcome } from '@drover/contracts/workspaces'
import type { ToolInvocation, WorkspaceRef } from '@drover/plugin'
import type { PendingFiles } from '../call-files.ts'

/** A draft that is open in the store, and the way to replace it. */
export interface Opened {
  draft: Draft
  /** Opens another draft, after a database failover lost this one. Undefined if it is too late. */
  reopen(): Promise<Draft | undefined>
}

/** A workspace that one call is changing, from the moment that it became the writer. */
export interface Change extends PendingFiles {
  readonly workspace: WorkspaceRef
  /** The draft that the next commit uses. */
  readonly draft: Draft
  /** Runs a task that may change files. `changed` names them, if no others can have changed. */
  run<T>(
    call: ToolInvocation,
    task: () => Promise<T>,
    changed?: (result: T) => readonly string[],
  ): Promise<T>
  /** Runs a setup, and commits what it made with `send`. If it fails, its files are removed. */
  prepare(call: ToolInvocation, setup: Preparation | undefined): Promise<void>
  /** Lets the next call have the workspace, once every task has ended. */
  release(): void
}

/** An agent's setup, ready to run. */
export interface Preparation {
  run(): Promise<void>
  commit(files: FilesCommit): Promise<FilesOutcome>
  hasCredentials: boolean
}
