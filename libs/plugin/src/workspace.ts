/**
 * A session's files, and the commands that run on them. The built-in file and shell tools use only
 * `fs`, `sandbox` and `subprocess`, so replacing those three rows moves files and commands
 * elsewhere, such as into a micro-VM.
 */
import type { SandboxMode } from '@drover/contracts/agent'
import type { FileEntry } from '@drover/contracts/files'
import type { SessionInfo, SessionRef } from '@drover/contracts/sessions'
import type { FilesCommit, FilesOutcome } from '@drover/contracts/workspaces'
import type { ToolInvocation } from './tool.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    /** Finds a session's workspace. In tool-executor and api. */
    workspaces: Workspaces
    /** Records changes from outside a tool, for diffs and forks. In tool-executor and api. */
    workspaceHistory: WorkspaceHistory
    /** Gives a tool its session's workspace. In tool-executor. */
    workspaceAccess: WorkspaceAccess
    /** Reads and writes a workspace's files. In tool-executor and api. */
    fs: FileSystem
    /** Confines commands to a workspace. In tool-executor. */
    sandbox: Sandbox
    /** Runs commands. In tool-executor. */
    subprocess: Subprocess
  }

  interface Events {
    /** Delete the files kept for a deleted session. It may fire more than once for a session. */
    'workspace/remove'(session: SessionInfo): void | Promise<void>
  }
}

/** The location of a session's files. */
export interface WorkspaceRef {
  /** Identifies the workspace in the deployment. It is safe to use as a relative path. */
  key: string
  /** The folder that holds the files. With the built-in `fs`, only if `host` or `checkout` is set. */
  root: string
  /** The path at which sandboxed commands, and so the model, see `root`. */
  mount: string
  /** A folder on this machine for Drover's data about the workspace. No tool can reach it. */
  state: string
  /** True if the workspace is a directory of the user's machine, as with `drover run`. */
  host: boolean
  /**
   * Paths in a user's directory that no tool may read or create, such as Drover's own data.
   * "." hides the whole directory.
   */
  hidden: readonly string[]
  /**
   * Set if `root` is a worker's private copy of the files, which `workspaceAccess` lends to a call.
   * `home` is a folder beside it for package caches. It is never committed, and may vanish between
   * calls.
   */
  checkout?: { home: string }
  /** The session that it was looked up for. A write outside a call is recorded in its history. */
  session?: SessionRef
}

/** An amount of files. Folders and links count as files. */
export interface WorkspaceSize {
  files: number
  bytes: number
}

/** Maps sessions to workspaces. */
export interface Workspaces {
  /** Paths that no tool may reach: Drover's data, mounted secrets and the home folder. */
  readonly privatePaths: readonly string[]
  /** The folder that holds this process's workspaces: `DROVER_WORKSPACES`. */
  readonly folder: string
  /** The URL of the object store that holds the committed files. */
  readonly objectsUrl: string
  /** The size limit of each workspace. */
  readonly limit: WorkspaceSize
  /** The largest user's directory that gets snapshots, less `.git` and ignored files. */
  readonly hostLimit: WorkspaceSize
  /** The session's workspace. Through it, the built-in `fs` reads the committed files, and uploads. */
  of(session: SessionInfo): WorkspaceRef
  /** The workspace with this name. Each end user has a `namespace` for its own names. */
  named(tenant: string, name: string, namespace?: string): WorkspaceRef
  /** The named workspaces that exist in a namespace. */
  allNamed(tenant: string, namespace: string): Promise<WorkspaceRef[]>
  /**
   * Deletes a session's snapshots, and its files unless the workspace is named, inherited or a
   * user's directory. It is idempotent.
   */
  remove(session: SessionInfo): Promise<void>
}

/**
 * Gives a tool its session's workspace, after the agent's `setup` has run there. A `DroverError`
 * that `task` throws becomes the call's error result, with the same code.
 *
 * @example
 * execute: ({ text }, call) =>
 *   ctx.workspaceAccess.change(call, (workspace) =>
 *     ctx.fs.write(workspace, 'notes.md', Buffer.from(text)),
 *   )
 */
export interface WorkspaceAccess {
  /** Runs a task on the committed files. It must not change them: use `change` for that. */
  read<T>(call: ToolInvocation, task: (workspace: WorkspaceRef) => Promise<T>): Promise<T>
  /**
   * Runs a task that may change files. The changes commit with the call's result, even if that is
   * an error, and no other call changes the workspace until then. It fails with READ_ONLY if the
   * sandbox mode forbids changes.
   *
   * If the task changes only known files, `changed` can return their paths as `fs.write` gives
   * them. That saves a scan of the workspace.
   */
  change<T>(
    call: ToolInvocation,
    task: (workspace: WorkspaceRef) => Promise<T>,
    changed?: (result: T) => readonly string[],
  ): Promise<T>
  /**
   * Keeps the workspace open after the call ends, for a process that goes on writing. Call it inside
   * the task of `change` or `read`. The workspace's calls then all come to this worker. If the worker is
   * lost, session-store adds a job of `pinLostKind` with `id`, which is unique in the session.
   */
  keep(call: ToolInvocation, id: string): Promise<KeptWorkspace>
}

/**
 * Commits files, as `CommitFiles` does. It is called again if an upload came first. `clashes` are
 * the paths where an upload has replaced the changes.
 */
export type SendFiles = (files: FilesCommit, clashes: string[]) => Promise<FilesOutcome>

/**
 * A workspace that stays open between calls. It holds up no call, and what is written to it commits
 * with the next result that changes files, or with `commit`.
 */
export interface KeptWorkspace {
  workspace: WorkspaceRef
  /** Aborts with a `ToolError` if the files grow too large, or are undone or lost. Stop writing then. */
  signal: AbortSignal
  /**
   * Commits the files once no call is changing them. To commit events with them, pass a `send` that
   * hands `files` to `ctx.journal.write` in session-store. It throws a `ToolError` if the changes
   * were undone. It returns false if nothing was committed: the session is gone, or the files are a
   * user's directory or a provider's, which need no commit.
   */
  commit(send?: SendFiles): Promise<boolean>
  /** Lets the workspace move to other workers again. Changes that were not committed may be lost. */
  release(): Promise<void>
}

/** Keeps the history of files that are not committed as trees: a user's directory, or a provider's. */
export interface WorkspaceHistory {
  /**
   * Runs a change to a session's files from outside a tool, between two snapshots, so that forks at
   * earlier points do not get it. For a committed workspace it only runs `change`.
   */
  record<T>(session: SessionInfo, change: () => Promise<T>): Promise<T>
  /** Deletes what a provider keeps of a named workspace, and the workspace's `state` folder. */
  removeNamed(workspace: WorkspaceRef): Promise<void>
}

/** A file that is open for reading. Either read `chunks` to the end or call `close`. */
export interface OpenFile {
  /** Relative to the workspace's root, with every link resolved. */
  path: string
  /** In bytes. */
  size: number
  chunks: AsyncIterable<Uint8Array>
  close(): Promise<void>
}

/** Options of `FileSystem.write`. */
export interface WriteOptions {
  /**
   * The SHA-256, in hex, that the existing file must have, or null if it must not exist. The write
   * fails with CONFLICT otherwise.
   */
  expect?: string | null
  signal?: AbortSignal
}

/** A file that differs between two snapshots. */
export interface FileChange {
  path: string
  /** The exact path. It is needed only if that is not UTF-8. */
  pathBytes?: Uint8Array
  /** Absent if the file was added. */
  before?: FileVersion
  /** Absent if the file was deleted. */
  after?: FileVersion
}

/** A file as it is in one snapshot. */
export interface FileVersion {
  /** The mode as git writes it: 100644, 100755 or 120000. */
  mode: string
  /** In bytes. */
  size: number
  read(): Promise<Uint8Array>
  /** Streams the file. Without it, a large file is read into memory whole. */
  chunks?(): AsyncIterable<Uint8Array>
}

/** Stores snapshots of workspaces. Calls for one workspace never overlap. */
export interface Snapshots {
  /** Takes a snapshot and returns its id. Throws TOO_LARGE past the provider's limits. */
  take(workspace: WorkspaceRef): Promise<string>
  /** Fills the new workspace `to` from snapshot `id`, and copies `id` and `others` to it. */
  fork(from: WorkspaceRef, to: WorkspaceRef, id: string, others: readonly string[]): Promise<void>
  /** The files that differ between two snapshots. */
  changes(workspace: WorkspaceRef, before: string, after: string): AsyncIterable<FileChange>
  /** Deletes all of the workspace's snapshots except `ids`. */
  keep(workspace: WorkspaceRef, ids: readonly string[]): Promise<void>
}

/**
 * Reads and writes the files of workspaces. A path is relative to the workspace, or absolute under
 * its `mount`. Failures are DroverErrors: FILE_NOT_FOUND, FORBIDDEN for a path that leaves the
 * workspace, and INVALID_REQUEST for the wrong kind of entry, such as a folder in place of a file.
 */
export interface FileSystem {
  /** Describes an entry, following links. Its `path` is the resolved one, and "." for the root. */
  stat(workspace: WorkspaceRef, path: string): Promise<FileEntry>
  /** A folder's entries, sorted by path: all of them, or the first `limit` after `after`. */
  list(
    workspace: WorkspaceRef,
    path: string,
    page?: { after?: string; limit?: number },
  ): Promise<FileEntry[]>
  /** Opens a regular file for reading. */
  open(workspace: WorkspaceRef, path: string): Promise<OpenFile>
  /** Writes a file atomically. It creates missing folders, and keeps an existing file's mode. */
  write(
    workspace: WorkspaceRef,
    path: string,
    data: Uint8Array | AsyncIterable<Uint8Array>,
    options?: WriteOptions,
  ): Promise<FileEntry>
  /** Recursively deletes these entries of the root or, without `names`, the whole workspace. */
  remove(workspace: WorkspaceRef, names?: readonly string[]): Promise<void>
  /**
   * Returns a reference whose reads all see the files as they are now. Without it, each read looks
   * the workspace up again.
   */
  freeze?(workspace: WorkspaceRef): Promise<WorkspaceRef>
  /** A provider needs them for forks and diffs. */
  snapshots?: Snapshots
}

/** A program to run. */
export interface Command {
  argv: readonly string[]
  cwd: string
  /** The whole environment. Nothing is inherited from the worker. */
  env: Readonly<Record<string, string>>
  /**
   * Set this if the program only wraps the real command. A stop signal then goes to its children.
   */
  supervises?: boolean
  /**
   * The command is killed if it has more threads. The kernel's own limit does not apply to root.
   */
  maxThreads?: number
}

/** Options of `Subprocess.run`. */
export interface RunOptions {
  /** Stops the command. `run` still resolves. */
  signal: AbortSignal
  /** Receives standard output and standard error, in the order written. */
  onOutput(chunk: Uint8Array): void
}

/** How a command ended. */
export interface Exit {
  /** The exit code, or 128 plus the number of the signal that ended it. */
  code: number
  /** Set if it was killed for exceeding a resource limit. It reads "used more than ...". */
  exceeded?: string
}

/** Runs commands. It confines nothing: pass it a command from `Sandbox.confine`. */
export interface Subprocess {
  /** Resolves once the command has exited. Any process that it left running is killed. */
  run(command: Command, options: RunOptions): Promise<Exit>
}

/** What a sandboxed command may reach. */
export interface Confinement {
  workspace: WorkspaceRef
  mode: SandboxMode
  /** The hosts that the command may connect to. */
  network: readonly string[]
  /** The uid of the command's session. */
  session?: string
  /**
   * The command is a background job. While it runs, the session's commands that have the same `mode`
   * and `network` should reach its servers on loopback.
   */
  background?: boolean
}

/** A command that is wrapped in a sandbox, ready for `Subprocess.run`. */
export interface Confined {
  command: Command
  /** Call it once the command has ended, to clean up. Returns notices for the model. */
  release(): Promise<string[]>
}

/** Confines commands to a workspace and a list of hosts. */
export interface Sandbox {
  /** Why the sandbox cannot work on this machine and how to fix that, or undefined if it works. */
  problem(): Promise<string | undefined>
  /**
   * Wraps a command. Its `cwd` is relative to the workspace, and its `env` adds to the defaults.
   */
  confine(command: Command, confinement: Confinement): Promise<Confined>
}
