import { z } from 'zod'
import type { ErrorInfo } from './errors.ts'
import { Id, type ServiceName } from './ids.ts'
import { Usage } from './llm.ts'
import { OwnerFilter } from './owners.ts'
import { type Method, method } from './rpc.ts'
import { type Page, SessionRef } from './sessions.ts'
import { Reader } from './store.ts'

const STORE = 'session-store'

const Terms = z.strictObject({
  period: z.enum(['day', 'month']).describe('A calendar day or month, in UTC'),
  cost: z.number().min(0).max(1e12).optional().describe('US dollars in each period'),
  tokens: z.int().min(0).optional().describe('Input and output tokens in each period'),
  agent: Id.optional().describe(
    'Counts and stops only the turns of this agent, and of stored agents that extend it',
  ),
  owner: OwnerFilter.optional().describe(
    "Counts and stops only this end user's turns, such as `user:alice`",
  ),
})

/** The body of `PUT /v1/caps/:id`. With no `agent` and no `owner`, it covers the whole tenant. */
export const CapRequest = Terms.refine(
  ({ cost, tokens }) => cost !== undefined || tokens !== undefined,
  'a cap needs `cost`, `tokens` or both',
)
export type CapRequest = z.infer<typeof CapRequest>

/** A spending cap, with what has been spent against it in the current period. */
export const Cap = z.object({
  id: Id,
  ...Terms.shape,
  owner: z.string().optional(),
  setBy: z.enum(['operator', 'tenant']).describe("A tenant cannot change the operator's caps"),
  spent: z.object({
    cost: z.number(),
    tokens: z.int(),
    unpriced: z.literal(true).optional().describe('Some usage had no price, and is not in `cost`'),
  }),
  resetsAt: z.iso.datetime(),
})
export type Cap = z.infer<typeof Cap>

/** The query of every route for one cap. */
export const CapTenant = z.object({
  tenant: Id.optional().describe("For the operator: another tenant. By default, the caller's"),
})

/** The query of `GET /v1/caps`. */
export const CapQuery = CapTenant.extend({
  after: Id.optional().describe('The `next` of the previous page'),
  limit: z.coerce.number().int().min(1).max(1000).default(100),
})

const Change = z.object({ tenant: Id, id: Id, setBy: Cap.shape.setBy })

/** Creates or replaces a cap. */
export const PutCap = method<Cap>()(STORE, 'cap.put', Change.extend({ cap: CapRequest }), 'api')

/** Deletes a cap. It succeeds if there is none. */
export const DeleteCap = method()(STORE, 'cap.delete', Change, 'api')

/** Returns a cap, if it exists and the caller may see it. */
export const GetCap = method<Cap | undefined>()(STORE, 'cap.get', Reader.extend({ id: Id }))

/** Lists the caps that the caller may see. */
export const ListCaps = method<Page<Cap, string>>()(STORE, 'caps', CapQuery.extend(Reader.shape))

/** Lists the tenants that have a cap. */
export const ListCappedTenants = method<string[]>()(STORE, 'caps.tenants', z.object({}))

/** Tells one replica of a service that a tenant has a cap now. */
export function announceCapTo(service: ServiceName): Method<{ tenant: string }, void> {
  return method()(service, 'caps.announce', z.object({ tenant: Id }), STORE)
}

/** Whom a session's usage counts for. `base` is the agent that a stored agent extends. */
export const Spender = z.object({
  session: SessionRef,
  agent: Id,
  base: Id.optional(),
  owner: z.string().optional(),
})
export type Spender = z.infer<typeof Spender>

/** Records what an open turn has spent, and returns why it must end, if it must. */
export const CheckCaps = method<ErrorInfo | undefined>()(
  STORE,
  'caps.check',
  Spender.extend({ turn: z.int(), usage: Usage }),
  'agent-loop',
)
