import { z } from 'zod'
import type { JsonObject } from './content.ts'
import { ERROR_STATUS, type ErrorCode } from './errors.ts'
import { Id, Seq } from './ids.ts'
import { LIMITS } from './limits.ts'

export { isSendable } from './bearer.ts'

/** What a credential can be allowed to do. Each route needs one of these. */
export const SCOPES = ['read', 'run', 'approve', 'agents', 'admin'] as const

/** A permission that an API key can have. */
export const KeyScope = z.enum(SCOPES)
export type KeyScope = z.infer<typeof KeyScope>

/** The scope that lets an end user's token see its whole tenant, as an API key does. */
export const ALL_SESSIONS = 'all-sessions'

/** A permission that an OIDC token can have: any of a key's, or `all-sessions`. */
export const TokenScope = z.enum([...SCOPES, ALL_SESSIONS])
export type TokenScope = z.infer<typeof TokenScope>

/** Who a credential belongs to, and what it may do. */
export interface Identity {
  tenant: string
  /** The name that the log records as the sender of a message, such as `key:billing`. */
  principal: string
  scopes: readonly TokenScope[]
  /**
   * The end user, such as `sso:alice`. A credential with no owner sees the whole tenant, as an API
   * key does.
   */
  owner?: string
  /** The id of the API key, if the credential is one. */
  keyId?: string
  /** Verified facts about the caller. Tools get them as `call.claims`. */
  claims?: JsonObject
  /** The agents that the credential may use. By default, all of its tenant's agents. */
  agents?: readonly string[]
}

/** The body of an error reply, as RFC 9457 defines it. */
export const Problem = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  code: z.enum(Object.keys(ERROR_STATUS) as [ErrorCode, ...ErrorCode[]]),
  detail: z.string(),
})
export type Problem = z.infer<typeof Problem>

/** The schema of one page of a list. */
export function listOf<Item extends z.ZodType>(item: Item) {
  return z.object({
    items: z.array(item),
    next: z.string().nullable().describe('Pass it as `after` to get the next page'),
  })
}

/** The reply to a request that creates something: its id. */
export const Created = z.object({ id: Id })

/** The reply to a request that was written to a log. */
export const Committed = z.object({
  seq: Seq.describe('The seq of the event that records the request'),
})

/** The path parameters of a route that has only `:id`. */
export const IdParams = z.object({ id: Id })

/** A seq in a URL or a header. */
export const SeqText = z.coerce.number().pipe(Seq)

/** The query of `GET /v1/sessions/:id/events`. */
export const EventsQuery = z.object({
  after: SeqText.default(0),
  limit: z.coerce
    .number()
    .int()
    .min(1)
    .default(LIMITS.pageEvents)
    .describe(`At most ${LIMITS.pageEvents} events are returned`),
})
