import { type Context, Service } from '@deepseek-ai/cordis'
import { DroverError, parseOrThrow } from '@drover/contracts/errors'
import { ModelParams, type RequestHeader, type Route, type ToolSchema } from '@drover/contracts/llm'
import { ResolveRoute } from '@drover/contracts/work'
import { Registry, type Scope } from '@drover/kernel/scope'
import type { CallConfig, Llm, LlmAdapter } from '@drover/plugin'
import { LRUCache } from 'lru-cache'
import { z } from 'zod'
import { AFunction, checkRegistration } from './registration.ts'

const AdapterFields = z.object({
  provider: z.string().regex(/^[^/]+$/, 'must be a name with no "/"'),
  defaultModel: z.string().optional(),
  contextWindow: AFunction.optional(),
  price: AFunction.optional(),
  stream: AFunction,
} satisfies Record<keyof LlmAdapter, z.ZodType>)

const DEFAULT_WINDOW = 128_000
const ROUTE_TTL_MS = 5000

/** This process's providers, and a cache of the routes that the gateways resolve. */
export class Models {
  readonly adapters = new Registry<LlmAdapter>()
  /** The built-in providers. An adapter of the same name replaces one. */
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

  /** Call this only in a gateway, because no other service has the providers. */
  resolve(route: string | undefined = this.defaultRoute()): Route {
    if (route === undefined)
      throw new DroverError(
        'INVALID_CONFIG',
        'no model is configured: give llm-gateway an API key, such as DEEPSEEK_API_KEY, and set DROVER_MODEL to provider/model',
      )
    const slash = route.indexOf('/')
    if (slash < 1 || slash === route.length - 1)
      throw new DroverError('INVALID_CONFIG', `the model "${route}" must be written provider/model`)
    const [provider, model] = [route.slice(0, slash), route.slice(slash + 1)]
    // An agent's own plugin may register the provider, so an unknown one fails only when called.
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
    deferredTools,
  }: CallConfig): Promise<RequestHeader> {
    const route = this.#routes.get(model ?? '') ?? (await this.#routes.forceFetch(model ?? ''))
    return Object.freeze({
      route,
      params: parseOrThrow(ModelParams, params, 'INVALID_CONFIG', 'model parameters'),
      system,
      tools: tools as ToolSchema[],
      ...(deferredTools && { deferredTools: deferredTools as ToolSchema[] }),
    })
  }

  /** `DROVER_MODEL`, or else the default model of the first provider that has one. */
  defaultRoute(): string | undefined {
    if (this.#defaultModel) return this.#defaultModel
    const adapter = [...this.adapters.list(), ...this.presets.list()].find(
      ({ defaultModel }) => defaultModel,
    )
    return adapter && `${adapter.provider}/${adapter.defaultModel}`
  }
}

/** Implements `ctx.llm`. */
export class LlmService extends Service implements Llm {
  readonly models: Models

  constructor(ctx: Context) {
    super(ctx, 'llm')
    this.models = new Models(ctx)
  }

  register(adapter: LlmAdapter): () => void {
    checkRegistration(AdapterFields, adapter, 'provider', adapter?.provider)
    return this.models.adapters.add(this.ctx, adapter)
  }

  prepareCall(config: CallConfig): Promise<RequestHeader> {
    return this.models.prepareCall(config)
  }
}

export const inject = ['bus']

export function apply(ctx: Context): void {
  new LlmService(ctx)
}
