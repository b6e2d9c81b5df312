import type { ServiceName } from '@drover/contracts/ids'
import type { Method } from '@drover/contracts/rpc'
import type { Address } from '@drover/contracts/subjects'

declare module '@deepseek-ai/cordis' {
  interface Context {
    /** Calls between services. Available in every service. */
    rpc: Rpc
  }
}

/**
 * Calls between services, over NATS. Parameters and results travel as JSON.
 *
 * With the Helm chart's NATS permissions, `api` and `tool-executor` cannot call themselves or each
 * other. Every other pair of services can.
 *
 * @example
 * const CountWords = method<number>()('llm-gateway', 'words.count', z.string())
 *
 * // In llm-gateway:
 * ctx.rpc.serve(CountWords, (text) => text.split(' ').length)
 * // In any service:
 * const words = await ctx.rpc.call(CountWords, 'one two three')
 */
export interface Rpc {
  /**
   * Serves a method until the plugin is unloaded. Invalid parameters are rejected before `handle`
   * runs. If `handle` throws a `DroverError`, the caller gets the same code and message.
   */
  serve<Params, Result>(
    method: Method<Params, Result>,
    handle: Handler<Params, NoInfer<Result>>,
  ): void
  /**
   * Calls a live replica of the method's service. If that replica is lost, the call is sent to
   * another, so the handler must be idempotent.
   */
  call<Params, Result>(
    method: Method<Params, Result>,
    params: Params,
    options?: CallOptions,
  ): Promise<Result>
  /** Starts tracking the live replicas of a service. The list is empty until they have answered. */
  replicas(service: ServiceName): Replicas
}

/** Handles one call to a method. */
export type Handler<Params, Result> = (
  params: Params,
  call: IncomingCall,
) => Result | Promise<Result>

/** The call that a handler is serving. */
export interface IncomingCall {
  /** The address of the calling replica. */
  readonly from: Address
  /** Aborts when the caller cancels the call or disconnects. */
  readonly signal: AbortSignal
}

/** Options of `ctx.rpc.call`. */
export interface CallOptions {
  /** A routing key. Calls with the same key go to the same replica for as long as it is live. */
  key?: string
  /** Calls this replica and no other, once. It throws UNAVAILABLE if the replica is lost. */
  to?: Address
  /**
   * How long to retry while the service is unavailable, in milliseconds. It does not limit how
   * long the handler may run. The default is 5,000 in `api`, and no limit in other services.
   */
  retryForMs?: number
  /** Stops the retries, and aborts the handler's signal. */
  signal?: AbortSignal
}

/** The replicas of one service that are accepting work. It is kept up to date. */
export interface Replicas {
  readonly members: readonly { address: Address }[]
  /** Asks the replicas to announce themselves. Resolves at the first answer, or after 200 ms. */
  discover(): Promise<void>
}
