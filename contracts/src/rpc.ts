import type { z } from 'zod'
import type { ErrorCode, ErrorInfo } from './errors.ts'
import type { ServiceName } from './ids.ts'
import type { Address } from './subjects.ts'

/** Something that one service can ask of another. The one that serves it validates the parameters. */
export interface Method<Params, Result> {
  service: ServiceName
  name: string
  params: z.ZodType<Params>
  /** The one service that may call it. Without this, any may, as its plugins do. */
  caller?: ServiceName
  /** Carries the type alone. */
  result?: Result
}

export function method<Result = void>(): <Params>(
  service: ServiceName,
  name: string,
  params: z.ZodType<Params>,
  caller?: ServiceName,
) => Method<Params, Result> {
  return (service, name, params, caller) => ({ service, name, params, caller })
}

/** A message on `drover.rpc.<to>.<from>` is a list of these. Id 0 wants no answer. */
export type Frame =
  | [kind: 'call', id: number, method: string, params: unknown]
  | [kind: 'ok', id: number, result: unknown]
  | [kind: 'error', id: number, error: ErrorInfo & { code: ErrorCode }]
  | [kind: 'abort', id: number]
  | [kind: 'taken', id: number]

/** A call on a work queue. Its consumer answers `taken`, then as for any other call. */
export type QueuedCall = [from: Address, id: number, method: string, params: unknown]

/** Asks whether these calls are still being worked on. The answer lists those that are not. */
export type Ping = [from: Address, ids: number[]]

/** Sent each second, on a roll call, and once more when the instance stops taking work. */
export interface Presence {
  address: Address
  leaving: boolean
  startedAt: string
}
