import { z } from 'zod'
import type { JsonObject } from './content.ts'
import { ERROR_STATUS, type ErrorCode } from './errors.ts'
import { Id, Seq } from './ids.ts'
import { LIMITS } from './limits.ts'

export const SCOPES = ['read', 'run', 'approve', 'admin'] as const
export const KeyScope = z.enum(SCOPES)
export type KeyScope = z.infer<typeof KeyScope>

/** Lets a token see its whole tenant, as a key does. */
export const ALL_SESSIONS = 'all-sessions'
export const TokenScope = z.enum([...SCOPES, ALL_SESSIONS])
export type TokenScope = z.infer<typeof TokenScope>

/** Who a credential stands for. */
export interface Identity {
  tenant: string
  principal: string
  scopes: readonly TokenScope[]
  /** Set if the credential is an end user's, such as `sso:alice`. Without it, it sees the whole tenant, as an API key does. */
  owner?: string
  keyId?: string
  /** Verified facts about the caller. Tools get them as `call.claims`. */
  claims?: JsonObject
  /** The only agents that it may use. By default, all of its tenant's. */
  agents?: readonly string[]
}

/** Whether it can stand as a bearer token in a header: ASCII, with no spaces. */
export function isSendable(key: string): boolean {
  return !/[^!-~]/.test(key)
}

/** RFC 9457. */
export const Problem = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  code: z.enum(Object.keys(ERROR_STATUS) as [ErrorCode, ...ErrorCode[]]),
  detail: z.string(),
})
export type Problem = z.infer<typeof Problem>

export function listOf<Item extends z.ZodType>(item: Item) {
  return z.object({
    items: z.array(item),
    next: z.string().nullable().describe('Pass it as `after` for the next page'),
  })
}

export const Created = z.object({ id: Id })
export const Committed = z.object({ seq: Seq.describe('Of the event that records the request') })

export const IdParams = z.object({ id: Id })

export const SeqText = z.coerce.number().pipe(Seq)

export const EventsQuery = z.object({
  after: SeqText.default(0),
  limit: z.coerce
    .number()
    .int()
    .min(1)
    .default(LIMITS.pageEvents)
    .describe(`At most ${LIMITS.pageEvents} are given`),
})
