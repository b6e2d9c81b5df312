import type { Agent } from '@drover/contracts/agent'
import type { AssistantDelta } from '@drover/contracts/live'
import type {
  ModelParams,
  ModelRequest,
  Price,
  RequestHeader,
  StreamChunk,
  ToolSchema,
} from '@drover/contracts/llm'
import type { SessionInfo } from '@drover/contracts/sessions'
import type { Next } from '@drover/kernel/hooks'

declare module '@deepseek-ai/cordis' {
  interface Context {
    /** Model providers and routes. */
    llm: Llm
  }

  interface Events {
    /** Wraps every model call, in `llm-gateway`. */
    'llm/stream'(
      call: LlmCall,
      next: Next<LlmCall, AsyncIterable<StreamChunk>>,
    ): AsyncIterable<StreamChunk>
    /** Observes each delta that the gateway sends to live clients. */
    'agent/assistant-stream'(delta: AssistantDelta, session: SessionInfo): void | Promise<void>
    /**
     * Fires after a model call's last delta, if it had any. `at` is the log position at which the
     * call was made.
     */
    'agent/assistant-stream-end'(session: SessionInfo, at: number): void
  }
}

/**
 * Model providers and routes.
 *
 * @example
 * ctx.llm.register({ provider: 'local', stream: (call) => streamFromLocalModel(call.request) })
 */
export interface Llm {
  /**
   * Adds a provider, in `llm-gateway`. It replaces an earlier provider of the same name. Returns a
   * function that removes it.
   */
  register(adapter: LlmAdapter): () => void
  /** Resolves the route and validates the parameters. The result is logged as `request/header`. */
  prepareCall(config: CallConfig): Promise<RequestHeader>
}

/** Connects a model provider to the gateway. */
export interface LlmAdapter {
  /** The provider's name: the part of `provider/model` before the first slash. */
  provider: string
  /** The model to use if neither the agent nor `DROVER_MODEL` names one. */
  defaultModel?: string
  /** The model's context window, in tokens. Undefined means 128,000. */
  contextWindow?(model: string): number | undefined
  /** The model's price. Without it, a call has a cost only if its usage reports `cost`. */
  price?(model: string): Price | undefined
  /** Calls the model. The stream must end with a `finish` chunk, or throw a `ModelError`. */
  stream(call: LlmCall): AsyncIterable<StreamChunk>
}

/** One attempt to call the model. */
export interface LlmCall {
  /** It must match the log, so do not change it. Use the hook `agent/request` for that. */
  readonly request: Readonly<ModelRequest>
  readonly session: SessionInfo
  readonly agent: Agent
  readonly turn: number
  readonly step: number
  readonly attempt: number
  /** Set if the call asks for a summary of the history, and not for the agent's reply. */
  readonly purpose?: 'summary'
  /** Aborts when the reply is no longer wanted. */
  readonly signal: AbortSignal
  /** Awaits `wait`, such as a rate limit. Meanwhile, another call may use this call's slot. */
  waitOutsideSlot<Result>(wait: Promise<Result>): Promise<Result>
}

/** The settings of a model request, which `agent/request` listeners may change. */
export interface CallConfig {
  /** `provider/model`. Undefined means the default route. */
  model: string | undefined
  params: ModelParams
  /** The system prompt. */
  system: string
  tools: readonly ToolSchema[]
  /** Tools that the model may call too, but that are not sent to it. */
  deferredTools?: readonly ToolSchema[]
}
