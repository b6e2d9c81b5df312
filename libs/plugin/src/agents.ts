import type { CallerTool } from '@drover/contracts/calls'
import type { Content, Metadata } from '@drover/contracts/content'
import type { SessionEvent } from '@drover/contracts/events'
import type { Delta } from '@drover/contracts/live'
import type { InboxMode, RunRequest, RunStatus, SessionRequest } from '@drover/contracts/runs'
import type { SessionName } from '@drover/contracts/sessions'
import type { Accepted, Caller } from '@drover/contracts/store'
import type { FollowOptions } from './sessions.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    /** Starts sessions and sends them messages. Available in every service. */
    agents: Agents
  }
}

/**
 * Starts sessions and runs. Use it to connect agents to a protocol or an event source.
 *
 * @example
 * const status = await ctx.agents.run({ content: 'Summarise the new tickets' }, { key: 'monday' })
 */
export interface Agents {
  /** Creates a session, and returns a handle to it. */
  create(request?: SessionRequest, options?: StartOptions): Promise<AgentHandle>
  /** Returns a handle to a session. If there is no such session, the handle's first call throws. */
  resume(id: string, caller?: Caller): AgentHandle
  /**
   * Sends one message, and resolves with the outcome of the turn that handles it. If the turn calls
   * the caller's tools, it resolves with those `calls` instead: answer them, and repeat the request.
   */
  run(request: RunRequest, options?: StartRunOptions): Promise<RunStatus>
}

/** Options for starting a session or a run. */
export interface StartOptions {
  /**
   * Who is asking. The default is the tenant `default`, with no principal. A caller with an `owner`
   * is an end user, and can reach only what it owns.
   */
  caller?: Caller
  /** An idempotency key. Repeating a request with the same key changes nothing. */
  key?: string
  /** Makes a directory on this machine the new session's workspace. */
  directory?: string
}

/** Options of `ctx.agents.run`. */
export interface StartRunOptions extends StartOptions {
  /** If false, the call resolves as soon as the request is committed. Default true. */
  wait?: boolean
  /** Stops waiting for the outcome. The run continues. */
  signal?: AbortSignal
}

/** Options for sending a message to a session. */
export interface InputOptions {
  /** An idempotency key. Repeating a request with the same key changes nothing. */
  key?: string
  /** Logged with the message. The turn's tools see it in `call.metadata`. */
  metadata?: Metadata
  /** Tools that the caller runs, in the turn that takes the message. They replace that turn's. */
  tools?: CallerTool[]
}

/** A client of one session. It holds no session state, so any process may have any number. */
export interface AgentHandle {
  readonly session: SessionName
  /**
   * Sends a message, and resolves once it is committed. Unless `mode` says otherwise, the message
   * waits for the next turn.
   */
  send(content: Content, options?: InputOptions & { mode?: InboxMode }): Promise<Accepted>
  /** Sends a message that enters at the next step. If the session is idle, it starts a turn. */
  steer(content: Content, options?: InputOptions): Promise<Accepted>
  /** Sends a message that enters at the next step. It never starts a turn. */
  inject(content: Content, options?: InputOptions): Promise<Accepted>
  /** Cancels the current turn. */
  cancel(options?: Pick<InputOptions, 'key'>): Promise<Accepted>
  /** Yields batches of past and then live events, until `signal` aborts or `dispose` is called. */
  follow(options?: FollowOptions): AsyncGenerator<(SessionEvent | Delta)[]>
  /** Resolves once the session has no open turn and no pending one. */
  whenIdle(): Promise<void>
  /** Ends this handle's `follow` and `whenIdle` calls. The session is not affected. */
  dispose(): void
}
