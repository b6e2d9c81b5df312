/** How the files that a call changes take part in its result. */
import type {} from '@deepseek-ai/cordis'
import type { SessionInfo } from '@drover/contracts/sessions'
import type { SendFiles, ToolResult } from '@drover/plugin'

declare module '@deepseek-ai/cordis' {
  interface Context {
    /** @internal What a worker needs to know about workspaces before it starts a call. */
    workerFiles: WorkerFiles
  }
}

export interface WorkerFiles {
  /** True if this worker is known to have an object store other than the deployment's. */
  readonly isMisplaced: boolean
  /** Whether a call's changes to the session's files are discarded unless its result commits. */
  rollsBack(session: SessionInfo): boolean
}

/** Changes that have not been committed. A method that fails with a `ToolError` has undone them. */
export interface PendingFiles {
  /** Stores the changes. It waits for as long as the object store is away. */
  upload(): Promise<void>
  /** Sends the upload until it is committed. Returns false if it is too late for that. */
  commit(send: SendFiles): Promise<boolean>
}

const MAX_CLASHES = 20

/** Adds a notice that an upload has replaced some of the call's changes. */
export function withClashes(result: ToolResult, clashes: readonly string[]): ToolResult {
  if (clashes.length === 0) return result
  const rest = clashes.length > MAX_CLASHES ? [`${clashes.length - MAX_CLASHES} more`] : []
  const paths = [...clashes.slice(0, MAX_CLASHES), ...rest].join(', ')
  const text = `[These were uploaded while the call ran, and the upload replaced its changes to them: ${paths}]`
  const { content } = result
  return {
    ...result,
    content:
      typeof content === 'string' ? `${content}\n${text}` : [...content, { type: 'text', text }],
  }
}
