/** What a plugin needs to run a tool's work after its call has ended. */
import type { ToolInvocation } from './tool.ts'
import type { Command, WorkspaceRef } from './workspace.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    /** Runs the commands that `bash` is asked to run in the background. In tool-executor. */
    backgroundJobs: BackgroundJobs
    /** Applies a call's policy to output that comes after its result. In tool-executor. */
    outputPolicy: OutputPolicy
  }
}

/** Provided by the row `background-jobs`. Without it, `bash` refuses `run_in_background`. */
export interface BackgroundJobs {
  /**
   * Starts a job, and returns the call's result. Call it inside a task of `workspaceAccess`. The
   * command is not confined yet, and `title` describes it in lists.
   */
  start(
    call: ToolInvocation,
    workspace: WorkspaceRef,
    job: { title: string; command: Command },
  ): Promise<string>
}

/** The current `tools/post-execute` listeners of a call's agent and of its ancestors. */
export interface OutputPolicy {
  /** Whether a listener may redact the call's output. */
  mayRedact(call: ToolInvocation): Promise<boolean>
  /** Returns the text as the listeners leave it. If one fails, it returns a notice in its place. */
  review(call: ToolInvocation, text: string): Promise<string>
}
