import { DroverError, describeIssues, type ErrorInfo, messageOf } from '@drover/contracts/errors'
import { Id } from '@drover/contracts/ids'
import {
  BUS_REQUESTS,
  type BusRequest,
  type BusRequestKind,
  INVALID_ID,
} from '@drover/contracts/ingress'
import { numberProblem } from '@drover/contracts/json'

/** A request that matches the schema of its kind. */
export type ValidRequest = {
  [Kind in BusRequestKind]: { kind: Kind; request: BusRequest<Kind> }
}[BusRequestKind]

/**
 * A request, or the reason that it is invalid. `tenant` and `id` form the reply's subject, so they
 * are always valid subject tokens.
 */
export type Received = { tenant: string; id: string } & (ValidRequest | { error: ErrorInfo })

const decoder = new TextDecoder('utf-8', { fatal: true })

/** Parses and validates a message from the request stream. It never throws. */
export function receive(subject: string, bytes: Uint8Array): Received {
  const [, , tenant, ...rest] = subject.split('.')
  const kind = rest.length === 0 ? 'run' : rest.join('.')
  const to = { tenant: Id.safeParse(tenant).data ?? INVALID_ID, id: INVALID_ID }
  const refuse = (message: string): Received => ({
    ...to,
    error: { code: 'INVALID_REQUEST', message },
  })
  let text: string
  let body: { id?: unknown } | null
  try {
    text = decoder.decode(bytes)
    body = JSON.parse(text)
  } catch (error) {
    return refuse(`the request is not JSON in UTF-8: ${messageOf(error)}`)
  }
  to.id = Id.safeParse(body?.id).data ?? INVALID_ID
  const inexact = numberProblem(text)
  if (inexact) return refuse(inexact)
  if (to.tenant === INVALID_ID) return refuse(`"${tenant}" is not a tenant's id`)
  if (!Object.hasOwn(BUS_REQUESTS, kind))
    return refuse(
      `there is no request "${kind}". The kinds are: ${Object.keys(BUS_REQUESTS).join(', ')}`,
    )
  const { data, error } = BUS_REQUESTS[kind as BusRequestKind].safeParse(body)
  if (error) return refuse(describeIssues(error).slice(0, 2000))
  return to.id === INVALID_ID
    ? refuse(`the id "${INVALID_ID}" is reserved`)
    : ({ ...to, kind, request: data } as Received)
}

/** The error to reply with. An unexpected error's message may hold secrets, so it is left out. */
export function refusalOf(error: unknown): ErrorInfo {
  if (error instanceof DroverError && error.code !== 'INTERNAL')
    return { code: error.code, message: error.message }
  return {
    code: 'INTERNAL',
    message: "something went wrong in Drover; session-store's log has the cause",
  }
}
