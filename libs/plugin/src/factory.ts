import type { Agent } from '@drover/contracts/agent'
import type { EventDraft, SessionEvent } from '@drover/contracts/events'
import type { ModelReply } from '@drover/contracts/llm'
import type { SessionInfo } from '@drover/contracts/sessions'
import type { Release } from '@drover/contracts/store'
import type { CatalogTool } from '@drover/contracts/tools'
import type { Wait } from '@drover/contracts/waiting'
import type { ModelCall } from '@drover/contracts/work'
import type { Scope } from '@drover/kernel/scope'
import type { Conversation } from '@drover/session/conversation'
import type { LoopState } from '@drover/session/state'

declare module '@deepseek-ai/cordis' {
  interface Context {
    agentFactory: AgentFactory
  }
}

/** The loop itself. Provide another as `agentFactory`, with the row `loop` disabled, and no caller changes. */
export interface AgentFactory {
  /** Works on the session until it has released it, or `held` turns false. After a throw, the turn is failed. */
  drive(session: HeldSession): Promise<void>
}

export interface ModelAttempt {
  /** Never rejects: the loss of a gateway is a failure like any other. */
  reply: Promise<ModelReply>
  /** The reply then resolves with what had arrived. */
  abort(): void
}

/** A session that this loop has been woken for: its log, and the ways to act on it. */
export interface HeldSession {
  readonly info: SessionInfo
  readonly agent: Agent
  readonly scope: Scope | undefined
  /** False once it is released, another loop has it, or what this loop has seen of the log is no longer stored. */
  readonly held: boolean
  /** The process is stopping: hand the session over at the next chance. */
  readonly draining: boolean
  /** Whether `take` has anything to give. */
  readonly hasNews: boolean
  /** Set it during a wait of your own, and it is reported. Waits for the store, a model and the tools are reported without it. */
  waitsFor: Wait | undefined
  /** In place of the first `take`: the fold of the log so far. It starts from the last turn's snapshot, if that has one. */
  state(): Promise<LoopState>
  /** The events since the last `take` or `commit`. The first call gives the log from its checkpoint on. */
  take(): Promise<SessionEvent[]>
  /** Resolves true once there is news or the drain begins, and false after `ms` without. */
  changed(ms?: number): Promise<boolean>
  /**
   * Appends, if nothing has been added since the last `take`, and resolves with the time of the commit.
   * Undefined means that nothing was written: take what was missed, and decide again.
   */
  commit(events: readonly EventDraft[], release?: Release): Promise<string | undefined>
  /** Asks for the model's reply to the log as it stands. */
  callModel(position: Pick<ModelCall, 'turn' | 'step' | 'attempt' | 'purpose'>): ModelAttempt
  /** The model's view of what is committed. It reads the whole live context from the store. */
  conversation(): Promise<Conversation>
  /**
   * The tools that the agent may see. The array is the same for as long as they are. Throws if the agent's pool has
   * not published them yet. Do not catch that error: the turn then waits, and `drive` is called again later.
   */
  tools(): Promise<readonly CatalogTool[]>
}
