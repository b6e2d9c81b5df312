import { type Context, Service } from '@deepseek-ai/cordis'
import type { Bus } from '@drover/bus/bus'
import type { ServiceName } from '@drover/contracts/ids'
import type { Method } from '@drover/contracts/rpc'
import type { CallOptions, Handler, Replicas, Rpc } from '@drover/plugin'
import { limitToCaller } from '@drover/plugin/caller'
import { storeHandler } from './store-handler.ts'

/** `api` has a client waiting, so it soon answers 503. Other services wait for an outage to end. */
export function defaultRetryMs(service: ServiceName): number | undefined {
  return service === 'api' ? 5000 : undefined
}

/** Implements `ctx.rpc`. */
export class RpcService extends Service implements Rpc {
  private readonly bus: Bus

  constructor(ctx: Context, bus: Bus) {
    super(ctx, 'rpc')
    this.bus = bus
  }

  serve<Params, Result>(method: Method<Params, Result>, handle: Handler<Params, Result>): void {
    this.ctx.effect(() =>
      this.bus.serve(method, method.service === 'session-store' ? storeHandler(handle) : handle),
    )
  }

  async call<Params, Result>(
    method: Method<Params, Result>,
    params: Params,
    { key, to, retryForMs = defaultRetryMs(this.ctx.host.service), signal }: CallOptions = {},
  ): Promise<Result> {
    const limited = method.service === 'session-store' ? limitToCaller(method, params) : params
    return this.bus.ask(method, limited, { key, to, retryForMs: to ? 0 : retryForMs, signal })
  }

  replicas(service: ServiceName): Replicas {
    return this.bus.replicas(service)
  }
}
