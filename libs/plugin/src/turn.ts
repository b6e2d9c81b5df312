/** The hooks of a turn, and the tool catalog. All of them are in the `agent-loop` service. */
import type { Events } from '@deepseek-ai/cordis'
import type { Agent, Allowance } from '@drover/contracts/agent'
import type { Compaction, SummaryOrder } from '@drover/contracts/compaction'
import type { Content } from '@drover/contracts/content'
import type { ErrorInfo } from '@drover/contracts/errors'
import type { EventData, EventType } from '@drover/contracts/events'
import type { ModelFailure, ModelReply, RequestHeader, ToolCall } from '@drover/contracts/llm'
import type { TurnEndReason } from '@drover/contracts/runs'
import type { SessionInfo } from '@drover/contracts/sessions'
import type { CatalogTool } from '@drover/contracts/tools'
import { appliesTo, type Next, when } from '@drover/kernel/hooks'
import type { Scope } from '@drover/kernel/scope'
import type { Conversation } from '@drover/session/conversation'
import type { CallState, LoopState, TurnState } from '@drover/session/state'
import type { CallConfig } from './llm.ts'

/**
 * What the hooks of a turn have in common. A hook may run again after a write conflict or a crash,
 * so only what it causes to be logged is sure to happen exactly once.
 */
export interface TurnContext {
  session: SessionInfo
  agent: Agent
  /** The session's state, including events that the loop has decided but not yet committed. */
  state: LoopState
  /** The open turn. The same as `state.turn`. */
  turn: TurnState
  /**
   * Logs an event whose type a plugin has declared. The event commits together with the hook's
   * result, so it is logged exactly once.
   */
  append<Type extends EventType>(type: Type, data: EventData<Type>): void
}

/**
 * A message for the model. One that came from the inbox has its `id`. One that a hook adds has no
 * `id`, and should name the plugin in `source`.
 */
export type StepInput = EventData<'user/message'>

/** Why a turn ends. */
export interface Ending {
  reason: TurnEndReason
  error?: ErrorInfo
}

/** The argument of `agent/pre-step`. */
export interface PreStep extends TurnContext {
  /** The number of the step that is about to start. Steps count from 1 in each turn. */
  step: number
  /** The messages that the step takes from the inbox. Often empty after the first step. */
  messages: readonly StepInput[]
}

/** A step that may start once the open calls of `turn` have their results. It takes no input. */
export interface ComingStep extends Pick<PreStep, 'session' | 'agent' | 'turn' | 'step'> {
  /** The latest time at which it starts, in epoch milliseconds. */
  by: number
}

const SKIPPABLE = new WeakMap<object, (step: ComingStep) => boolean>()

/**
 * Lets an `agent/pre-step` listener say in advance that it has nothing to do for a step. If all of
 * them say so, the step starts in the same commit as the last result before it, and none is called.
 * `isIdle` must be synchronous, and must hold whatever the open calls return.
 *
 * @example
 * ctx.on('agent/pre-step', skipWhen(({ step }) => step % 10 > 0, takeStock))
 */
export function skipWhen(
  isIdle: (step: ComingStep) => boolean,
  listener: Events['agent/pre-step'],
): Events['agent/pre-step'] {
  // A new function, because the same listener may be added elsewhere with another condition.
  const skippable = when<Events['agent/pre-step']>((step) => appliesTo(listener, step), listener)
  SKIPPABLE.set(skippable, isIdle)
  return skippable
}

/** Whether the listener was marked with `skipWhen`, and has nothing to do for this step. */
export function skips(listener: Events['agent/pre-step'], step: ComingStep): boolean {
  return SKIPPABLE.get(listener)?.(step) ?? false
}

/** The result of `agent/pre-step`. */
export type StepVerdict =
  /** Starts the step with these messages. An inbox message that is left out is dropped. */
  | { kind: 'enter'; messages: readonly StepInput[] }
  /** Drops the step's input, and ends the turn as `blocked`. */
  | { kind: 'reject'; reason: string }
  /** Ends the turn before the step starts. No input is lost. */
  | ({ kind: 'stop' } & Ending)

/** The argument of `agent/request`. */
export interface RequestContext extends TurnContext {
  step: number
  /** Attempts count from 1 in each step. */
  attempt: number
  /** The request so far. Changes to it are seen by later listeners. */
  config: CallConfig
}

/** The argument of `agent/request-error`. */
export interface RequestError extends TurnContext {
  step: number
  /** The number of the attempt that failed. */
  attempt: number
  error: ModelFailure
}

/** The result of `agent/request-error`. */
export type Recovery =
  /** Makes another attempt. The delay is logged, so it survives a restart. */
  | { kind: 'retry'; delayMs?: number }
  /**
   * Ends the turn with the error. `next()` sets `unhandled` if no later listener gave a result.
   * The built-in retry only acts on such a result.
   */
  | { kind: 'fail'; unhandled?: true }

/** The argument of `agent/route-call`. */
export interface RoutingCall extends Pick<TurnContext, 'session' | 'agent'> {
  /** The request that the model has replied to. */
  header: RequestHeader
  call: Readonly<ToolCall>
}

/** The result of `agent/route-call`. */
export type CallRouting =
  /** Makes it a call of another tool. Policy, approvals and clients see only that one. */
  | { kind: 'redirect'; name: string; arguments: string }
  /** Gives the call its result at once. No worker or policy sees it. With `code`, it is an error. */
  | { kind: 'answer'; content: string; code?: string }

/** The limits on the tool calls of one model reply. */
export interface CallLimits {
  /**
   * How many calls may run at once. Parked calls do not count. It starts as the agent's
   * `maxParallelToolCalls`. However low it is, a call starts when no other is open.
   */
  maxParallel: number
  /**
   * How many bytes of all the results together the model is shown. The largest results are cut
   * first, and the log keeps them whole. Unset, there is no limit.
   */
  maxResultBytes?: number
  /** What a call may spend. It is logged as the `budget` of the call's `tool/call` event. */
  budgetOf?(call: CallState): Allowance
}

/** The argument of `agent/call-limits`. */
export interface LimitingCalls extends Pick<TurnContext, 'session' | 'agent' | 'turn'> {
  /** The calls of the model's reply, each with its current status. */
  calls: readonly CallState[]
  /** A listener changes these in place. */
  limits: CallLimits
}

/** The argument of `agent/turn-stopping` and `agent/output`. */
export interface TurnStopping extends TurnContext {
  /** How the turn is about to end. A listener may change it. */
  ending: Ending
  /** The structured `output` of the turn's runs, by run id. A listener may add to it. */
  outputs: Map<string, unknown>
  /** Sends the model this message instead of ending the turn. `source` names the plugin. */
  steer(content: Content, source?: string): void
}

export type { Compaction }

/** The argument of `agent/compact`. If a caller asked for the compaction, no turn need be open. */
export interface Compacting extends Pick<TurnContext, 'session' | 'agent' | 'state'> {
  /** The route, parameters, prompt and tools that the history must fit together with. */
  header: RequestHeader
  /**
   * Loads the history as the model sees it. That costs a commit and a read of the whole history,
   * so check its size in `state.context` first. Throws if the compaction is cancelled, for example
   * with its turn. Do not catch that error.
   */
  conversation(): Promise<Conversation>
  /**
   * Asks a model for a summary after `delayMs`, and logs the request and its usage. A failed request
   * resolves with `failure` set. Throws if the compaction is cancelled. Do not catch that error.
   */
  summarise(order: SummaryOrder, delayMs?: number): Promise<ModelReply>
}

/** The result of `agent/compact`. */
export type CompactionVerdict =
  /** Leaves the history as it is. */
  | { kind: 'keep' }
  /** Shortens what the model sees of the history. The log stays whole. */
  | { kind: 'compact'; compaction: Compaction }
  /** Ends the turn with this error, because the history cannot be made to fit. */
  | { kind: 'fail'; error: ErrorInfo }

/** `ctx.catalog`: the tools that the workers have published. */
export interface ToolCatalog {
  /**
   * The tools that an agent may use, sorted by name. `ctx.roster.engage` gives both arguments.
   * Throws if the agent's pool has not published its tools within a few seconds. Do not catch that
   * error: the turn then waits for the pool. Those of `callers` that the agent allows come last.
   */
  toolsOf(
    agent: Agent,
    scope: Scope | undefined,
    callers?: readonly CatalogTool[],
  ): Promise<readonly CatalogTool[]>
  /** Throws at once if `toolsOf` has timed out on the agent's pool, and the pool is still absent. */
  checkPool(agent: Agent): void
}

declare module '@deepseek-ai/cordis' {
  interface Context {
    catalog: ToolCatalog
  }

  interface Events {
    /**
     * Runs before each step. A listener may rewrite, add to or reject the step's input. If it
     * throws, the turn ends with `error`. A listener costs each step a commit, unless it uses `skipWhen`.
     *
     * @example
     * ctx.on('agent/pre-step', ({ step }, next) =>
     *   step > 10 ? { kind: 'stop', reason: 'budget' } : next(),
     * )
     */
    'agent/pre-step'(
      step: PreStep,
      next: Next<PreStep, Promise<StepVerdict>>,
    ): StepVerdict | Promise<StepVerdict>
    /** Runs before each model request. A listener may change the model, params, prompt or tools. */
    'agent/request'(
      request: RequestContext,
      next: Next<RequestContext, Promise<CallConfig>>,
    ): CallConfig | Promise<CallConfig>
    /** Runs before each model request, and when a caller asks. A listener may shorten the history. */
    'agent/compact'(
      compacting: Compacting,
      next: Next<Compacting, Promise<CompactionVerdict>>,
    ): CompactionVerdict | Promise<CompactionVerdict>
    /** Runs after a model request has failed. With no listener, the turn ends with `error`. */
    'agent/request-error'(
      failure: RequestError,
      next: Next<RequestError, Promise<Recovery>>,
    ): Recovery | Promise<Recovery>
    /**
     * Runs for each tool call of a reply, before the reply is logged. The first listener with a
     * result decides. It must be synchronous and have no other effect. If it throws, the call gets
     * an error result.
     */
    'agent/route-call'(routing: RoutingCall): CallRouting | undefined
    /**
     * Runs each time that the loop decides about a reply's tool calls, so several times in a step.
     * A listener changes `limits`. It must be synchronous and have no other effect. If it throws,
     * the error is logged and the step goes on, because calls may already be running.
     *
     * It also runs when a turn ends on a loop that could not load the agent. `agent` then has the
     * default config, and the agent's own plugins are not called.
     *
     * @example
     * ctx.on('agent/call-limits', ({ session, limits }) => {
     *   if (session.tenant === 'trial') limits.maxParallel = Math.min(limits.maxParallel, 2)
     * })
     */
    'agent/call-limits'(limiting: LimitingCalls): undefined
    /** Runs when the model has nothing more to do. A listener may steer, or change the ending. */
    'agent/turn-stopping'(stopping: TurnStopping): void | Promise<void>
    /**
     * Runs after `agent/turn-stopping`, unless a listener there steered. A listener may set
     * `outputs`. The model's reply may not be committed yet, so it must act only through its argument.
     *
     * Returning `'skip'` skips the later listeners. The built-in row `output-filter` does so unless
     * one of the turn's runs has an `outputSchema`.
     */
    'agent/output'(
      stopping: TurnStopping,
    ): void | 'skip' | Promise<void> | Promise<'skip' | undefined>
    /**
     * Runs when the loop checks that each name in an agent's `tools.ask` and `tools.deny` is a
     * published tool. A listener adds the names that are valid even while no worker publishes them.
     * A trailing `*` matches any ending.
     */
    'catalog/optional-tools'(names: string[]): undefined
  }
}
