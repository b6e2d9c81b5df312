import type { Agent } from '@drover/contracts/agent'
import type { EventDraft, SessionEvent } from '@drover/contracts/events'
import type { ModelReply } from '@drover/contracts/llm'
import type { SessionInfo } from '@drover/contracts/sessions'
import type { NextStep, Release } from '@drover/contracts/store'
import type { CatalogTool } from '@drover/contracts/tools'
import type { Wait } from '@drover/contracts/waiting'
import type { ModelCall } from '@drover/contracts/work'
import type { Scope } from '@drover/kernel/scope'
import type { Conversation } from '@drover/session/conversation'
import type { LoopState, TurnState } from '@drover/session/state'

declare module '@deepseek-ai/cordis' {
  interface Context {
    agentFactory: AgentFactory
  }
}

/**
 * The loop that runs sessions. To replace the built-in one, disable the row `loop` and provide your
 * own as `agentFactory`. Callers and the other services need no change.
 */
export interface AgentFactory {
  /**
   * Works on the session until `session.held` is false, which a commit with a `release` causes.
   * If it throws, the open turn ends with an error.
   */
  drive(session: HeldSession): Promise<void>
}

/** A model request in progress. */
export interface ModelAttempt {
  /** Never rejects. Every failure, including the loss of a gateway, is in the reply's `failure`. */
  reply: Promise<ModelReply>
  /** Stops the request. `reply` then resolves with what had arrived. */
  abort(): void
}

/** A session with pending work that this loop holds: its log, and the ways to act on it. */
export interface HeldSession {
  readonly info: SessionInfo
  readonly agent: Agent
  /**
   * Set if the session or an ancestor runs a stored agent, which may change at any time. Call it
   * before each turn and step, with the open turn's `agentVersion`, to bring `agent` up to date.
   */
  readonly refreshAgent?: (version?: number) => Promise<void>
  /** The scope of the agent's own plugins. Undefined if it has none. */
  readonly scope: Scope | undefined
  /**
   * False once the session is released, another loop holds it, or the database has lost events that
   * this loop has seen.
   */
  readonly held: boolean
  /** True once the process is stopping. Hand the session over as soon as you can. */
  readonly draining: boolean
  /** Whether `take` would return any events. */
  readonly hasNews: boolean
  /**
   * What the session is reported to be waiting for. Set it during a wait of your own. Waits for the
   * store, a model and the tool catalog are reported without it.
   */
  waitsFor: Wait | undefined
  /**
   * The state of the log so far. Call it instead of the first `take`. It starts from the last turn's
   * snapshot if there is one, so it need not read the whole log.
   */
  state(): Promise<LoopState>
  /** The events since the last `take` or `commit`. The first call starts at the last compaction. */
  take(): Promise<SessionEvent[]>
  /** Resolves true when there are new events or the process starts to stop, and false after `ms`. */
  changed(ms?: number): Promise<boolean>
  /**
   * Appends events, unless the log has grown since the last `take`. With `release`, it also releases
   * the session. Resolves with the time of the commit. Undefined means that nothing was written:
   * call `take`, and decide again. With `next`, the store may start the next step for this loop.
   */
  commit(
    events: readonly EventDraft[],
    release?: Release,
    next?: NextStep,
  ): Promise<string | undefined>
  /** Asks a gateway for the model's reply to the committed log. */
  callModel(position: Pick<ModelCall, 'turn' | 'step' | 'attempt' | 'purpose'>): ModelAttempt
  /** The committed history as the model sees it. It reads all of that history from the store. */
  conversation(): Promise<Conversation>
  /**
   * The tools that the agent may use. It is the same array until they change. Throws if the agent's
   * pool has not published them yet. Do not catch that error: the turn then waits, and `drive` is
   * called again later. With the open turn, they include the tools that its caller runs.
   */
  tools(turn?: TurnState): Promise<readonly CatalogTool[]>
}
