/**
 * Tool calls that skip their pool's queue. A worker that has just finished a quick call offers a
 * free slot for another call of the same kind, and the store sends the next such call straight to it.
 */
import { z } from 'zod'
import type { EventData } from './events.ts'
import { DEFAULT_POOL, Id } from './ids.ts'
import { method } from './rpc.ts'
import { type SessionInfo, SessionRef } from './sessions.ts'
import type { ToolWork } from './work.ts'

/**
 * How long a store may use an offer. It is short, because a call that is claimed for a frozen worker
 * ends as unknown. Safety does not depend on it.
 */
export const OFFER_MS = 100

/** A worker's offer to run one call. */
export const SlotOffer = z.object({
  /** The `callKindOf` the call that it takes. */
  kind: z.string(),
  /** Set for a tool that runs at most once. The store claims the call with it. It works only once. */
  token: z.string().optional(),
})
export type SlotOffer = z.infer<typeof SlotOffer>

/**
 * Calls of the same kind meet the same tool and the same policy on a worker. Undefined for a call
 * that depends on more than its agent and its tool.
 */
export function callKindOf(
  { tenant, agent, stored, parent, rerun }: SessionInfo,
  { name, hash, pool = DEFAULT_POOL, caller }: EventData<'tool/call'>,
): string | undefined {
  if (parent || rerun || caller || hash === undefined) return undefined
  return `${pool} ${stored ? `${tenant}/${stored.name}` : agent} ${hash} ${name}`
}

/** Gives a worker a call that has been claimed with its token. It is sent once, and never again. */
export const RunClaimedCall = method()(
  'tool-executor',
  'claimed.run',
  z.object({ pool: Id, token: z.string(), work: z.custom<ToolWork>() }),
  'session-store',
)

/** True if the worker has not started the call with this token. It then never will. */
export const WithdrawClaim = method<boolean>()(
  'tool-executor',
  'claimed.withdraw',
  z.object({ token: z.string() }),
  'session-store',
)

/** The sender has not started the call that was claimed with its token, and never will. */
export const ReturnClaim = method()(
  'session-store',
  'claimed.return',
  z.object({ session: SessionRef, token: z.string() }),
  'tool-executor',
)
