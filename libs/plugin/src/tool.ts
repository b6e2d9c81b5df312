import type { Events } from '@deepseek-ai/cordis'
import type { Agent, SandboxMode } from '@drover/contracts/agent'
import { APPROVAL } from '@drover/contracts/approvals'
import type { Content, JsonObject, Metadata } from '@drover/contracts/content'
import type { EventData } from '@drover/contracts/events'
import type { SessionInfo } from '@drover/contracts/sessions'
import type { Presentation, ToolErrorCode } from '@drover/contracts/tools'
import type { Next } from '@drover/kernel/hooks'
import type { z } from 'zod'

/** One call of a tool, as `execute` and the `tools/*` hooks see it. */
export interface ToolInvocation {
  /** Identifies the call in its session. */
  callId: string
  /** The tool's name. */
  name: string
  /** The arguments, validated against the tool's input schema. */
  arguments: unknown
  /**
   * The tool's definition. Undefined only when reporting on a call to a tool that this worker
   * lacks.
   */
  tool: ToolDefinition | undefined
  session: SessionInfo
  agent: Agent
  /** The turn's number in the session, from 1. */
  turn: number
  tenant: string
  /**
   * The caller that started the turn. It comes from the caller's credential, never from the model.
   */
  principal: string | undefined
  /** The verified claims of that caller's OIDC token. Undefined for any other credential. */
  claims: JsonObject | undefined
  /** The session's metadata, overlaid with that of the message that started the turn. */
  metadata: Metadata
  /** The W3C trace context, to pass on to other services. */
  traceparent: string | undefined
  /**
   * A key that is unique to this call and the same on every delivery of it. Pass it to services
   * that deduplicate requests, and to `ctx.parked.answer`.
   */
  idempotencyKey: string
  /** The agent's sandbox settings, unless a policy narrowed them for this call. */
  sandbox: { mode: SandboxMode; network: readonly string[] }
  /**
   * Aborts when the turn is cancelled, the call times out, or a stopping worker reaches its drain
   * deadline.
   */
  readonly signal: AbortSignal
  /**
   * Aborts `signal`. If `execute` has not finished two seconds later, the worker stops waiting for
   * it and `reason` becomes the result.
   */
  abort(reason: ToolError): void
  /** Streams output to connected clients. It is not stored. */
  progress(text: string): void
  /**
   * Awaits `wait`, such as a lock or a rate limit. Meanwhile another call may use this call's slot
   * on the worker.
   */
  waitOutsideSlot<Result>(wait: Promise<Result>): Promise<Result>
}

/**
 * Return this from `execute` to park the call: it waits for any length of time without holding a
 * worker. The answer given to `ctx.parked.answer` becomes the tool's output.
 *
 * @example
 * const at = new Date(Date.now() + 60_000).toISOString()
 * return new Parking('review', { draft }, { at, output: 'Nobody objected.' })
 */
export class Parking {
  /** A label for what the call is waiting for. "approval" is reserved. */
  readonly kind: string
  /** JSON for whoever answers the call. It is stored in the log. */
  readonly detail: unknown
  /**
   * Answers the call with `output` or `error` at the time `at`, in ISO 8601, unless it has an answer
   * by then. It survives any restart. It is stored in the log.
   */
  readonly alarm: EventData<'tool/parked'>['alarm']

  constructor(kind: string, detail?: unknown, alarm?: Parking['alarm']) {
    if (kind === APPROVAL)
      throw new Error('a tool cannot park as "approval": ask for one in tools/pre-execute')
    this.kind = kind
    this.detail = detail
    this.alarm = alarm
  }
}

/**
 * Throw this from `execute` to give the model an error result with this code and exactly this
 * message.
 */
export class ToolError extends Error {
  readonly code: string

  constructor(code: ToolErrorCode | (string & {}), message: string) {
    super(message)
    this.name = 'ToolError'
    this.code = code
  }
}

/**
 * A tool that a model can call. Create it with `defineTool`, and pass it to `ctx.tools.register`.
 */
export interface ToolDefinition<Input = unknown, Output = unknown> {
  name: string
  /** Tells the model what the tool does and when to use it. */
  description: string
  /**
   * Text for the system prompt of each request that offers the tool. Text that several tools share
   * is added once.
   */
  instructions?: string
  /** The schema of the arguments. A call that does not match fails with INVALID_ARGUMENTS. */
  input: z.ZodType<Input>
  /** The JSON Schema to show the model. Defaults to that of `input`. */
  inputSchema?: JsonObject
  /**
   * The `hash` in the `tool/call` events of earlier input schemas whose calls this one still takes.
   * Without it, a call that was made before the schema changed fails with TOOL_CHANGED.
   */
  earlierHashes?: readonly string[]
  /** The schema of what `execute` returns. Output that does not match fails with INVALID_OUTPUT. */
  output?: z.ZodType<Output>
  /**
   * Set this if the tool may run in parallel with adjacent calls in the same reply. By default it
   * runs alone.
   */
  isConcurrencySafe?: boolean
  /**
   * Set this if a call may safely run again after a worker crashes. By default it runs at most
   * once.
   */
  idempotent?: boolean
  /** Set this if the tool uses `workspaceAccess`. Its calls go to the worker that has the files. */
  usesWorkspace?: boolean
  /**
   * Whether all that this call can do is to change its workspace, through `workspaceAccess`. If its
   * worker is lost, those changes are discarded and the call runs again, so it takes effect exactly
   * once. This is ignored where changes cannot be discarded, as in a user's directory, and when a
   * `tools/execute` listener that is not `repeatable` wraps the call. A rerun runs such a call for
   * real, on a copy of the files.
   */
  changesOnlyFiles?(call: ToolInvocation): boolean
  /**
   * Set this if the tool changes nothing, and reads nothing but its arguments and its session's log.
   * A rerun runs it for real.
   */
  isSelfContained?: boolean
  /** If true, an agent gets the tool only if its `tools.add` or `tools.allow` matches it. */
  optIn?: boolean
  /** The pool whose workers run the tool. Defaults to the agent's pool. */
  pool?: string
  /** The time limit of one call. Defaults to the `timeoutMs` of the `tool-timeout` row. */
  timeoutMs?: number
  /** Runs the call. An error that it throws becomes an error result for the model. */
  execute(input: Input, call: ToolInvocation): Output | Parking | Promise<Output | Parking>
  /**
   * Formats the output for the model. By default a string is sent as it is, and anything else as
   * JSON.
   */
  render?(output: Output, input: Input): Content
  /** Describes how a UI should display the result. */
  present?(output: Output, input: Input): Presentation
  /**
   * Data to store in the log with the result, for later calls and projections to read. The model
   * never sees it.
   */
  facts?(output: Output, input: Input): JsonObject | undefined
  /**
   * Set this if `facts` holds nothing sensitive, so that it is logged even when a
   * `tools/post-execute` listener may redact the output.
   */
  hasPublicFacts?: boolean
}

/**
 * Returns the definition unchanged, with the types of `execute` inferred from its schemas.
 *
 * @example
 * ctx.tools.register(
 *   defineTool({
 *     name: 'add',
 *     description: 'Add two numbers.',
 *     input: z.object({ a: z.number(), b: z.number() }),
 *     idempotent: true,
 *     execute: ({ a, b }) => a + b,
 *   }),
 * )
 */
export function defineTool<Input, Output>(
  tool: ToolDefinition<Input, Output>,
): ToolDefinition<Input, Output> {
  return tool
}

const REPEATABLE = new WeakSet<object>()

/**
 * Marks a `tools/execute` listener that is harmless to run twice for one call, such as a timer. A
 * call that can only change files runs again after a crash only if all its listeners are marked.
 *
 * @example
 * ctx.on('tools/execute', repeatable((call, next) => next().finally(() => count(call.name))))
 */
export function repeatable(listener: Events['tools/execute']): Events['tools/execute'] {
  REPEATABLE.add(listener)
  return listener
}

/** Whether the listener was marked with `repeatable`. */
export function isRepeatable(listener: Events['tools/execute']): boolean {
  return REPEATABLE.has(listener)
}

/**
 * What a `tools/pre-execute` listener decides: deny the call, allow it, or ask a person to approve
 * it.
 */
export type ToolVerdict =
  | { kind: 'deny'; reason: string }
  | {
      kind: 'allow' | 'ask'
      /** Shown to the approver. */
      reason?: string
      /** Replacement arguments. They are validated again, and logged. */
      arguments?: unknown
      /** Sandbox settings for this call. They can only narrow the agent's. */
      sandbox?: Partial<ToolInvocation['sandbox']>
    }

/** The result of a call, as the `tool/result` event stores it. */
export type ToolResult = Omit<EventData<'tool/result'>, 'callId' | 'arguments'>

/** A call and its result. */
export interface ToolOutcome {
  call: ToolInvocation
  result: ToolResult
}

/** A call in a session of a rerun. */
export interface ReplayedCall {
  call: ToolInvocation
  /** Its arguments as the model wrote them, before any policy. */
  written: string
  /** Whether its tool may run, because it can reach nothing but the rerun's own files and log. */
  mayRun: boolean
}

declare module '@deepseek-ai/cordis' {
  interface Events {
    /**
     * Decides whether a call may run: allow, deny or ask. A listener that throws denies the call.
     * The strictest verdict wins, whatever the listeners' order and whether or not they call
     * `next`.
     */
    'tools/pre-execute'(
      call: ToolInvocation,
      next: Next<ToolInvocation, Promise<ToolVerdict>>,
    ): ToolVerdict | Promise<ToolVerdict>
    /**
     * In a rerun, takes the place of a call's approval. A result is committed as it is, since a
     * recorded one has passed `tools/post-execute` already. With none, the call runs if it may, and
     * is otherwise denied. No listener can make it run.
     */
    'tools/replay'(
      replayed: ReplayedCall,
      next: Next<ReplayedCall, Promise<ToolResult | undefined>>,
    ): ToolResult | undefined | Promise<ToolResult | undefined>
    /**
     * Wraps the tool's `execute`, after the call is claimed. Each `next()` runs the later listeners
     * and `execute` again. Mark it `repeatable` unless it has effects of its own.
     */
    'tools/execute'(call: ToolInvocation, next: Next<ToolInvocation, Promise<unknown>>): unknown
    /**
     * Rewrites, blocks or extends a result, error results included. No raw output leaves the worker
     * before this hook has run: live progress is withheld, and `presentation` and `facts` are
     * dropped unless the listener returns its own. To keep all three, add a listener that redacts
     * nothing with `ctx.tools.postExecute` and `liveProgress`.
     */
    'tools/post-execute'(
      outcome: ToolOutcome,
      next: Next<ToolOutcome, Promise<ToolResult>>,
    ): ToolResult | Promise<ToolResult>
    /** Makes the final change to a result, after every policy. Large results are spilled here. */
    'tools/spill'(
      outcome: ToolOutcome,
      next: Next<ToolOutcome, Promise<ToolResult>>,
    ): ToolResult | Promise<ToolResult>
    /**
     * Fires after this worker has committed a result. A crash can skip it, so use `session/event`
     * to see every result.
     */
    'tools/result'(outcome: ToolOutcome): void | Promise<void>
  }
}
