import type { z } from 'zod'
import type { ErrorCode, ErrorInfo } from './errors.ts'
import type { ServiceName } from './ids.ts'
import type { Address } from './subjects.ts'

/** A method that one service serves and others call. The serving side validates the parameters. */
export interface Method<Params, Result> {
  service: ServiceName
  name: string
  params: z.ZodType<Params>
  /** If set, only this service may call the method. */
  caller?: ServiceName
  /** Never set. It only carries the result's type. */
  result?: Result
}

/**
 * Declares a method for `ctx.rpc`. The first call takes the result's type. The second takes the
 * service that serves it, a name that is unique there, and the schema of the parameters.
 *
 * @example
 * const CountWords = method<number>()('llm-gateway', 'words.count', z.string())
 */
export function method<Result = void>(): <Params>(
  service: ServiceName,
  name: string,
  params: z.ZodType<Params>,
  caller?: ServiceName,
) => Method<Params, Result> {
  return (service, name, params, caller) => ({ service, name, params, caller })
}

/**
 * A message on `drover.rpc.<to>.<from>` is a list of frames. A call with id 0 gets no reply. A
 * result's long text field `json` may follow the list unescaped, after a line break.
 */
export type Frame =
  | [kind: 'call', id: number, method: string, params: unknown]
  | [kind: 'ok', id: number, result: unknown]
  | [kind: 'error', id: number, error: ErrorInfo & { code: ErrorCode }]
  | [kind: 'abort', id: number]
  | [kind: 'taken', id: number]

/** A call on a work queue. Its consumer first replies `taken`, and later sends the result. */
export type QueuedCall = [from: Address, id: number, method: string, params: unknown]

/** Asks whether these calls are still running. The reply lists those that are not. */
export type Ping = [from: Address, ids: number[]]

/**
 * A replica's heartbeat. It is sent each second, on request, and when the replica stops accepting
 * work.
 */
export interface Presence {
  address: Address
  leaving: boolean
  startedAt: string
  /** Why it is not ready, as its `/readyz` says. */
  problems?: string[]
  /** The pools that a worker serves. */
  pools?: string[]
}
