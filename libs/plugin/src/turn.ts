import type { Agent } from '@drover/contracts/agent'
import type { Compaction, SummaryOrder } from '@drover/contracts/compaction'
import type { Content } from '@drover/contracts/content'
import type { ErrorInfo } from '@drover/contracts/errors'
import type { EventData, EventType } from '@drover/contracts/events'
import type { ModelFailure, ModelReply, RequestHeader } from '@drover/contracts/llm'
import type { TurnEndReason } from '@drover/contracts/runs'
import type { SessionInfo } from '@drover/contracts/sessions'
import type { Next } from '@drover/kernel/hooks'
import type { CallConfig } from '@drover/runtime/llm'
import type { Conversation } from '@drover/session/conversation'
import type { LoopState, TurnState } from '@drover/session/state'

/** What every hook of the loop gets. A hook may run again after a conflict or a crash: only its logged output counts. */
export interface TurnContext {
  session: SessionInfo
  agent: Agent
  state: LoopState
  turn: TurnState
  /** Adds an event of a declared type to the decision in hand, so it commits exactly once, with that decision. */
  append<Type extends EventType>(type: Type, data: EventData<Type>): void
}

/** A claimed message keeps its `id`. One that a hook adds has none, and should name its `source`. */
export type StepInput = EventData<'user/message'>

export interface Ending {
  reason: TurnEndReason
  error?: ErrorInfo
}

export interface PreStep extends TurnContext {
  step: number
  messages: readonly StepInput[]
}

export type StepVerdict =
  /** A claimed message that is left out is dropped as rejected. */
  | { kind: 'enter'; messages: readonly StepInput[] }
  /** Drops the claimed input, and ends the turn `blocked`. */
  | { kind: 'reject'; reason: string }
  /** Ends the turn before the step. No input is lost. */
  | ({ kind: 'stop' } & Ending)

export interface RequestContext extends TurnContext {
  step: number
  attempt: number
  config: CallConfig
}

export interface RequestError extends TurnContext {
  step: number
  attempt: number
  error: ModelFailure
}

/** The wait is logged, so it survives a restart. */
export type Recovery =
  | { kind: 'retry'; delayMs?: number }
  /** `unhandled` marks the answer that no listener gave: the built-in retry then decides. */
  | { kind: 'fail'; unhandled?: true }

export interface TurnStopping extends TurnContext {
  /** How the turn is about to end. A listener may change it. */
  ending: Ending
  /** The structured `output` of the turn's runs, by run id. A listener may set it. */
  outputs: Map<string, unknown>
  /** Keeps the turn going, with this message. */
  steer(content: Content, source?: string): void
}

export type { Compaction }

/** The history is about to be sent, or a caller has asked for it to be compacted. There may be no turn. */
export interface Compacting extends Pick<TurnContext, 'session' | 'agent' | 'state'> {
  header: RequestHeader
  /** Costs a commit and a read of the live context: look at `state.context` first. */
  conversation(): Promise<Conversation>
  /** Logs the order, and has a gateway carry it out. Like `conversation`, it throws if the work is called off: let that pass. */
  summarise(order: SummaryOrder, delayMs?: number): Promise<ModelReply>
}

export type CompactionVerdict =
  | { kind: 'keep' }
  | { kind: 'compact'; compaction: Compaction }
  /** No request can be made to fit. The turn ends with this error. */
  | { kind: 'fail'; error: ErrorInfo }

declare module '@deepseek-ai/cordis' {
  interface Events {
    /** Rewrite, add to or reject the input of a step. A listener that throws ends the turn with `error`. */
    'agent/pre-step'(
      step: PreStep,
      next: Next<PreStep, Promise<StepVerdict>>,
    ): StepVerdict | Promise<StepVerdict>
    /** Change the route, parameters, prompt or tools, before each attempt. */
    'agent/request'(
      request: RequestContext,
      next: Next<RequestContext, Promise<CallConfig>>,
    ): CallConfig | Promise<CallConfig>
    /** Shorten the history, before each attempt and when a caller asks. */
    'agent/compact'(
      compacting: Compacting,
      next: Next<Compacting, Promise<CompactionVerdict>>,
    ): CompactionVerdict | Promise<CompactionVerdict>
    /** An attempt failed. With no listener, the turn ends with `error`. */
    'agent/request-error'(
      failure: RequestError,
      next: Next<RequestError, Promise<Recovery>>,
    ): Recovery | Promise<Recovery>
    /** The model has nothing more to do. */
    'agent/turn-stopping'(stopping: TurnStopping): void | Promise<void>
    /**
     * After `agent/turn-stopping`, if a run of the turn gave an `outputSchema`. The reply may not be committed yet,
     * so a listener must act only through its argument.
     */
    'agent/output'(stopping: TurnStopping): void | Promise<void>
  }
}
