import { AsyncLocalStorage } from 'node:async_hooks'
import { DroverError } from '@drover/contracts/errors'
import { restrictionOf } from '@drover/contracts/owners'
import type { Method } from '@drover/contracts/rpc'
import type { Caller } from '@drover/contracts/store'
import { z } from 'zod'

/**
 * Keeps end users apart in `api`. While an end user's request is being handled, every call to the
 * store is made as that user. This holds even if the route forgets to pass its caller.
 */
const endUser = new AsyncLocalStorage<Caller | undefined>()

/** Runs `task`, and any asynchronous work that it starts, as the caller of a request. */
export function withCaller<T>(caller: Caller | undefined, task: () => T): T {
  return endUser.run(caller?.owner === undefined ? undefined : caller, task)
}

/** Runs `task` with the service's own rights, even during an end user's request. */
export function withoutCaller<T>(task: () => T): T {
  return withCaller(undefined, task)
}

/** The caller to make a call as. During an end user's request, that user overrides `given`. */
export function effectiveCaller(given: Caller): Caller {
  const user = endUser.getStore()
  if (!user) return given
  if (given.tenant !== user.tenant)
    throw new DroverError('FORBIDDEN', "an end user's request cannot reach another tenant")
  // A route may narrow a token that sees all sessions to its own.
  const allSessions = user.allSessions && (given.owner === undefined || given.allSessions)
  return {
    ...user,
    allSessions,
    principal: given.principal ?? user.principal,
    traceparent: given.traceparent,
  }
}

interface Addressed {
  caller?: Caller
  tenant?: string
  uid?: string
  uids?: string[]
  session?: { uid?: string }
  source?: { uid?: string }
}

/**
 * Limits a store call to the current request's end user. A method is safe if it takes a `caller`,
 * which the store checks, or if it names sessions by uid, since only such a checked method reveals
 * a uid. Any other method could reach the whole tenant, so this throws FORBIDDEN.
 */
export function limitToCaller<Params>(
  { params: schema }: Method<Params, unknown>,
  params: Params,
): Params {
  const user = endUser.getStore()
  if (!user) return params
  const { caller, tenant = user.tenant, uid, uids, session, source } = (params ?? {}) as Addressed
  if (schema instanceof z.ZodObject && 'caller' in schema.shape)
    return { ...params, caller: effectiveCaller(caller ?? { tenant }) }
  if (uid || uids || session?.uid || source?.uid || restrictionOf(user) === undefined) return params
  throw new DroverError('FORBIDDEN', 'this concerns the whole tenant, so an end user cannot do it')
}
