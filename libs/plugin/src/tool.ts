import type { Agent, SandboxMode } from '@drover/contracts/agent'
import { APPROVAL } from '@drover/contracts/approvals'
import type { Content, JsonObject, Metadata } from '@drover/contracts/content'
import type { EventData } from '@drover/contracts/events'
import type { SessionInfo } from '@drover/contracts/sessions'
import type { Presentation, ToolErrorCode } from '@drover/contracts/tools'
import type { Next } from '@drover/kernel/hooks'
import type { z } from 'zod'

/** One call of a tool, as its body and every listener see it. */
export interface ToolInvocation {
  callId: string
  name: string
  /** Validated against the tool's input schema. */
  arguments: unknown
  /** Undefined only when a failure is being reported for a tool that this worker does not have. */
  tool: ToolDefinition | undefined
  session: SessionInfo
  agent: Agent
  turn: number
  tenant: string
  /** Who asked for the turn. It comes from the caller's credential, never from the model. */
  principal: string | undefined
  /** The verified claims of that caller's OIDC token. Undefined for any other credential. */
  claims: JsonObject | undefined
  /** The session's metadata, with that of the turn's message on top. */
  metadata: Metadata
  traceparent: string | undefined
  /** The same on every delivery of this call, and on no other call. Pass it to services that deduplicate, and to `ctx.parked.answer`. */
  idempotencyKey: string
  /** The agent's, unless a policy narrowed it for this call. */
  sandbox: { mode: SandboxMode; network: readonly string[] }
  /** Aborts on a cancel, a timeout, or the end of the worker's drain. */
  readonly signal: AbortSignal
  /** Aborts `signal`. A body that has not stopped two seconds later is left behind, and `reason` is the result. */
  abort(reason: ToolError): void
  /** Shows output to live clients. It is not stored. */
  progress(text: string): void
  /** Awaits `wait`, such as a lock or a rate limit, and lets another call have this one's slot on the worker meanwhile. */
  waitOutsideSlot<Result>(wait: Promise<Result>): Promise<Result>
}

/** What a body returns to wait, for any length of time, without holding a worker. Its answer becomes the output. */
export class Parking {
  readonly kind: string
  readonly detail: unknown

  constructor(kind: string, detail?: unknown) {
    if (kind === APPROVAL)
      throw new Error('a tool cannot park as "approval": ask for one in tools/pre-execute')
    this.kind = kind
    this.detail = detail
  }
}

/** Thrown by a body, it gives the model an error result with this code and exactly this message. */
export class ToolError extends Error {
  readonly code: string

  constructor(code: ToolErrorCode | (string & {}), message: string) {
    super(message)
    this.name = 'ToolError'
    this.code = code
  }
}

export interface ToolDefinition<Input = unknown, Output = unknown> {
  name: string
  description: string
  input: z.ZodType<Input>
  /** What the model is shown, if not the JSON Schema of `input`. */
  inputSchema?: JsonObject
  output?: z.ZodType<Output>
  /** May run together with its neighbours in a reply. Default false: it runs alone. */
  isConcurrencySafe?: boolean
  /** May run again after a crash. Default false: it runs at most once. */
  idempotent?: boolean
  /** Only agents that name it see it. */
  optIn?: boolean
  /** Only workers of this pool run it. By default, the agent's pool does. */
  pool?: string
  /** By default, the `timeoutMs` of the `tool-timeout` row. */
  timeoutMs?: number
  execute(input: Input, call: ToolInvocation): Output | Parking | Promise<Output | Parking>
  /** The output as the model sees it. By default, a string as it is and anything else as JSON. */
  render?(output: Output, input: Input): Content
  /** How a UI should draw the result. */
  present?(output: Output, input: Input): Presentation
  /** What to record in the log for later calls. The model never sees it. */
  facts?(output: Output, input: Input): JsonObject | undefined
  /** Its facts give nothing of the output away. Default false: under a `tools/post-execute` listener they are not logged. */
  hasPublicFacts?: boolean
}

export function defineTool<Input, Output>(
  tool: ToolDefinition<Input, Output>,
): ToolDefinition<Input, Output> {
  return tool
}

export type ToolVerdict =
  | { kind: 'deny'; reason: string }
  | {
      kind: 'allow' | 'ask'
      /** Shown to the approver. */
      reason?: string
      /** Cleaned arguments. They are validated again, and logged. */
      arguments?: unknown
      /** It can only narrow what the agent has. */
      sandbox?: Partial<ToolInvocation['sandbox']>
    }

export type ToolResult = Omit<EventData<'tool/result'>, 'callId' | 'arguments'>

export interface ToolOutcome {
  call: ToolInvocation
  result: ToolResult
}

declare module '@deepseek-ai/cordis' {
  interface Events {
    /** Allow, deny or ask. A listener that throws denies. The strictest verdict wins, in any order and with or without `next`. */
    'tools/pre-execute'(
      call: ToolInvocation,
      next: Next<ToolInvocation, Promise<ToolVerdict>>,
    ): ToolVerdict | Promise<ToolVerdict>
    /** Wraps the body, after the claim. Each `next()` runs the inner listeners and the body again. */
    'tools/execute'(call: ToolInvocation, next: Next<ToolInvocation, Promise<unknown>>): unknown
    /**
     * Rewrite, block or add to a result, errors included. Nothing of the raw output leaves the worker before this has run.
     * So live progress is withheld, and so are `presentation` and `facts` unless the listener returns its own. One that
     * hides nothing keeps all three, if it is added by `ctx.tools.postExecute` with `liveProgress`.
     */
    'tools/post-execute'(
      outcome: ToolOutcome,
      next: Next<ToolOutcome, Promise<ToolResult>>,
    ): ToolResult | Promise<ToolResult>
    /** The last word on a result, after every policy: this is where a large one is spilled. */
    'tools/spill'(
      outcome: ToolOutcome,
      next: Next<ToolOutcome, Promise<ToolResult>>,
    ): ToolResult | Promise<ToolResult>
    /** Observes a result that this worker committed. `session/event` is the way to miss none. */
    'tools/result'(outcome: ToolOutcome): void | Promise<void>
  }
}
