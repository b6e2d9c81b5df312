/** The three providers that the file and shell tools stand on. Replace their rows to move files and commands elsewhere. */
import type { SandboxMode } from '@drover/contracts/agent'
import type { FileEntry } from '@drover/contracts/files'

declare module '@deepseek-ai/cordis' {
  interface Context {
    /** In tool-executor and api. */
    fs: FileSystem
    /** In tool-executor. */
    subprocess: Subprocess
    /** In tool-executor. */
    sandbox: Sandbox
  }
}

/** Where a session's files are. */
export interface WorkspaceRef {
  /** Unique in the deployment, and safe as a relative path. */
  key: string
  /** The folder that holds the files. */
  root: string
  /** The path at which sandboxed commands, and so the model, see `root`. */
  mount: string
  /** A folder on the shared volume for what Drover keeps about the workspace. No tool reaches it. */
  state: string
  /** True for a user's own directory. */
  host: boolean
  /** Paths in a user's directory that no tool may reach or create, such as Drover's own data. "." is all of it. */
  hidden: readonly string[]
}

/** Either read `chunks` or call `close`. */
export interface OpenFile {
  /** From the workspace's root, with every link resolved. */
  path: string
  size: number
  chunks: AsyncIterable<Uint8Array>
  close(): Promise<void>
}

export interface WriteOptions {
  /** The SHA-256, in hex, that the file must have as it is replaced, or null if it must not exist. Otherwise CONFLICT. */
  expect?: string | null
  signal?: AbortSignal
}

/** A file that differs between two snapshots. A side is absent where the file was. */
export interface FileChange {
  path: string
  before?: FileVersion
  after?: FileVersion
}

export interface FileVersion {
  /** As git writes it: 100644, 100755 or 120000. */
  mode: string
  size: number
  read(): Promise<Uint8Array>
}

export interface Snapshots {
  /** Returns the snapshot's id. Throws TOO_LARGE past the provider's limits. */
  take(workspace: WorkspaceRef): Promise<string>
  /** Fills a new workspace with snapshot `id`, and gives it that snapshot and `others` as its own. */
  fork(from: WorkspaceRef, to: WorkspaceRef, id: string, others: readonly string[]): Promise<void>
  changes(workspace: WorkspaceRef, before: string, after: string): AsyncIterable<FileChange>
  /** Deletes every snapshot but these. */
  keep(workspace: WorkspaceRef, ids: readonly string[]): Promise<void>
}

/**
 * A path is relative to the workspace, or absolute under its `mount`. Failures are DroverErrors: FILE_NOT_FOUND,
 * FORBIDDEN for a path that leads out, and INVALID_REQUEST for one that names the wrong kind of thing.
 */
export interface FileSystem {
  /** Follows links. The entry's `path` is the resolved one, and "." for the root. */
  stat(workspace: WorkspaceRef, path: string): Promise<FileEntry>
  /** One folder's entries, sorted by path: all of them, or the first `limit` whose paths come after `after`. */
  list(
    workspace: WorkspaceRef,
    path: string,
    page?: { after?: string; limit?: number },
  ): Promise<FileEntry[]>
  /** Regular files only. */
  open(workspace: WorkspaceRef, path: string): Promise<OpenFile>
  /** All or nothing. It makes missing folders, and keeps the mode of a file that it replaces. */
  write(
    workspace: WorkspaceRef,
    path: string,
    data: Uint8Array | AsyncIterable<Uint8Array>,
    options?: WriteOptions,
  ): Promise<FileEntry>
  /** Deletes these entries of the root with all that is in them or, without `names`, the whole workspace. */
  remove(workspace: WorkspaceRef, names?: readonly string[]): Promise<void>
  /** Without them, there are no forks and no diffs. One workspace gets one call at a time. */
  snapshots?: Snapshots
}

export interface Command {
  argv: readonly string[]
  cwd: string
  /** The whole environment: nothing is inherited. */
  env: Readonly<Record<string, string>>
  /** The program only supervises the real command, so a request to stop goes to its descendants. */
  supervises?: boolean
  /** It is killed if it has more. The kernel's own cap does not bind root. */
  maxThreads?: number
}

export interface RunOptions {
  /** Stops the command. The run still resolves. */
  signal: AbortSignal
  /** Standard output and standard error, in the order written. */
  onOutput(chunk: Uint8Array): void
}

export interface Exit {
  /** 128 plus the signal's number, if one ended it. */
  code: number
  /** Set if it was killed for passing a cap, as "used more than ...". */
  exceeded?: string
}

export interface Subprocess {
  /** Resolves once the command has exited. Whatever it left running is killed. */
  run(command: Command, options: RunOptions): Promise<Exit>
}

export interface Confinement {
  workspace: WorkspaceRef
  mode: SandboxMode
  /** The hosts that the command may reach. */
  network: readonly string[]
}

export interface Confined {
  command: Command
  /** Called once the command has ended. Returns what the model should be told. */
  release(): Promise<string[]>
}

export interface Sandbox {
  /** Why no command can be confined here and what to do about it, or nothing. */
  problem(): Promise<string | undefined>
  /** Turns a command, whose `cwd` is relative to the workspace and whose `env` is only additions, into one to run. */
  confine(command: Command, confinement: Confinement): Promise<Confined>
}

/** The whole file, unless it is larger than `maxBytes`. */
export async function readWhole(file: OpenFile, maxBytes: number): Promise<Buffer | undefined> {
  if (file.size > maxBytes) return void (await file.close())
  return Buffer.concat(await Array.fromAsync(file.chunks))
}
