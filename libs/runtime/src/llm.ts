import { type Context, Service } from '@deepseek-ai/cordis'
import type { Agent } from '@drover/contracts/agent'
import { DroverError, parseOrThrow } from '@drover/contracts/errors'
import type { AssistantDelta } from '@drover/contracts/live'
import {
  ModelParams,
  type ModelRequest,
  type Price,
  type RequestHeader,
  type Route,
  type StreamChunk,
  type ToolSchema,
} from '@drover/contracts/llm'
import type { SessionInfo } from '@drover/contracts/sessions'
import { ResolveRoute } from '@drover/contracts/work'
import type { Next } from '@drover/kernel/hooks'
import { Registry, type Scope } from '@drover/kernel/scope'
import { LRUCache } from 'lru-cache'
import { z } from 'zod'
import type {} from './bus.ts'
import { AFunction, checkRegistration } from './registration.ts'

/** One attempt at one step. The request is the log's, so nothing here may change it. */
export interface LlmCall {
  readonly request: Readonly<ModelRequest>
  readonly session: SessionInfo
  readonly agent: Agent
  readonly turn: number
  readonly step: number
  readonly attempt: number
  /** Set when the reply is not the agent's own, but a summary for compaction. */
  readonly purpose?: 'summary'
  readonly signal: AbortSignal
  /** Awaits `wait`, such as a rate limit, and lets another call have this one's slot on the gateway meanwhile. */
  waitOutsideSlot<Result>(wait: Promise<Result>): Promise<Result>
}

export interface LlmAdapter {
  /** The part of a route before its first slash. */
  provider: string
  /** The model of the default route, when nothing names one. */
  defaultModel?: string
  /** In tokens. A model that it does not know has 128,000. */
  contextWindow?(model: string): number | undefined
  /** Without it, and without `cost` in the usage that it reports, the cost of a call is unknown. */
  price?(model: string): Price | undefined
  /** Ends with `finish`, or throws a `ModelError`. */
  stream(call: LlmCall): AsyncIterable<StreamChunk>
}

const AdapterFields = z.object({
  provider: z.string().regex(/^[^/]+$/, 'must be a name with no "/"'),
  defaultModel: z.string().optional(),
  contextWindow: AFunction.optional(),
  price: AFunction.optional(),
  stream: AFunction,
} satisfies Record<keyof LlmAdapter, z.ZodType>)

/** A request before it is resolved: what `agent/request` listeners change. */
export interface CallConfig {
  /** `provider/model`. Undefined stands for the default route. */
  model: string | undefined
  params: ModelParams
  system: string
  tools: readonly ToolSchema[]
}

declare module '@deepseek-ai/cordis' {
  interface Context {
    llm: Llm
  }

  interface Events {
    /** Wraps every model call, in llm-gateway. */
    'llm/stream'(
      call: LlmCall,
      next: Next<LlmCall, AsyncIterable<StreamChunk>>,
    ): AsyncIterable<StreamChunk>
    /** Observes each delta that the gateway sends to live clients. */
    'agent/assistant-stream'(delta: AssistantDelta, session: SessionInfo): void | Promise<void>
    /** After the last delta of the model call that was made at this log position. Not for a call that had none. */
    'agent/assistant-stream-end'(session: SessionInfo, at: number): void
  }
}

const DEFAULT_WINDOW = 128_000
const ROUTE_TTL_MS = 5000

/** The providers of this process, and the routes of the whole deployment. */
export class Models {
  readonly adapters = new Registry<LlmAdapter>()
  /** The providers that ship. Any adapter of the same name stands in for one. */
  readonly presets = new Registry<LlmAdapter>()
  readonly #defaultModel: string | undefined
  readonly #routes: LRUCache<string, Route>

  constructor({ bus, host }: Context) {
    this.#defaultModel = host.env.DROVER_MODEL || undefined
    this.#routes = new LRUCache({
      max: 1000,
      ttl: ROUTE_TTL_MS,
      ignoreFetchAbort: true,
      fetchMethod: (model) => bus.ask(ResolveRoute, { model: model || undefined }),
    })
  }

  find(provider: string, scope?: Scope): LlmAdapter | undefined {
    const named = (adapter: LlmAdapter): boolean => adapter.provider === provider
    return this.adapters.list(scope).findLast(named) ?? this.presets.list().find(named)
  }

  adapter(provider: string, scope?: Scope): LlmAdapter {
    const adapter = this.find(provider, scope)
    if (adapter) return adapter
    const known = new Set(
      [...this.adapters.list(scope), ...this.presets.list()].map((other) => other.provider),
    )
    throw new DroverError(
      'INVALID_CONFIG',
      `llm-gateway has no provider "${provider}". It has: ${[...known].join(', ') || 'none'}`,
    )
  }

  /** In a gateway, which alone knows the providers. */
  resolve(name: string | undefined = this.#defaultModel): Route {
    const route = name ?? this.#onlyChoice()
    const slash = route.indexOf('/')
    if (slash < 1 || slash === route.length - 1)
      throw new DroverError('INVALID_CONFIG', `the model "${route}" must be written provider/model`)
    const [provider, model] = [route.slice(0, slash), route.slice(slash + 1)]
    // An agent's own plugin may bring the provider, so an unknown one fails only when it is called.
    return {
      provider,
      model,
      contextWindow: this.find(provider)?.contextWindow?.(model) ?? DEFAULT_WINDOW,
    }
  }

  async prepareCall({
    model = this.#defaultModel,
    params,
    system,
    tools,
  }: CallConfig): Promise<RequestHeader> {
    const route = this.#routes.get(model ?? '') ?? (await this.#routes.forceFetch(model ?? ''))
    return Object.freeze({
      route,
      params: parseOrThrow(ModelParams, params, 'INVALID_CONFIG', 'model parameters'),
      system,
      tools: tools as ToolSchema[],
    })
  }

  #onlyChoice(): string {
    const adapter = [...this.adapters.list(), ...this.presets.list()].find(
      ({ defaultModel }) => defaultModel,
    )
    if (adapter) return `${adapter.provider}/${adapter.defaultModel}`
    throw new DroverError(
      'INVALID_CONFIG',
      'no model is configured: give llm-gateway an API key, such as DEEPSEEK_API_KEY, and set DROVER_MODEL to provider/model',
    )
  }
}

export class Llm extends Service {
  readonly models: Models

  constructor(ctx: Context) {
    super(ctx, 'llm')
    this.models = new Models(ctx)
  }

  /** Adds a provider, in llm-gateway. It stands in for an earlier one of the same name. */
  register(adapter: LlmAdapter): () => void {
    checkRegistration(AdapterFields, adapter, 'provider', adapter?.provider)
    return this.models.adapters.add(this.ctx, adapter)
  }

  /** Resolves the route and freezes the result, as `request/header` will record it. */
  prepareCall(config: CallConfig): Promise<RequestHeader> {
    return this.models.prepareCall(config)
  }
}

export const inject = ['bus']

export function apply(ctx: Context): void {
  new Llm(ctx)
}
