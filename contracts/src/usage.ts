import { z } from 'zod'
import { Id } from './ids.ts'
import { Usage } from './llm.ts'
import { Owner, OwnerFilter } from './owners.ts'
import { method } from './rpc.ts'
import { TurnEndReason } from './runs.ts'
import { Reader } from './store.ts'

const Day = z.iso.date().refine((day) => day >= '1970', 'must not be before 1970')

/** The date range and owner of a usage report. */
export const UsageQuery = z
  .object({
    from: Day.optional().describe('The first day, in UTC. By default, the range has 30 days'),
    to: Day.optional().describe('The last day. By default, today'),
    owner: OwnerFilter.optional(),
  })
  .refine(({ from, to }) => !from || !to || from <= to, '`from` must not be after `to`')

const Total = { turns: z.int(), usage: Usage }

/** A tenant's usage report. */
export const TenantUsage = z.object({
  ...Total,
  items: z.array(z.object({ day: z.iso.date(), agent: Id, ...Total })),
})
export type TenantUsage = z.infer<typeof TenantUsage>

/** One session's usage, in total and by turn. */
export const SessionUsage = z.object({
  usage: Usage.describe(
    "The usage so far, including the open turn, summaries and subagents. A fork does not count its source's usage",
  ),
  context: z
    .object({ tokens: z.int(), window: z.int().optional() })
    .describe('The estimated size of the next request'),
  turns: z.array(z.object({ turn: z.int(), reason: TurnEndReason, usage: Usage })),
})
export type SessionUsage = z.infer<typeof SessionUsage>

/** Returns a tenant's usage report. */
export const GetUsage = method<TenantUsage>()(
  'session-store',
  'usage',
  Reader.extend({ query: UsageQuery }),
)

/** Moves an end user's totals to the tenant, so that they no longer name the user. */
export const AnonymiseUsage = method()(
  'session-store',
  'usage.anonymise',
  z.object({ tenant: Id, owner: Owner }),
  'api',
)
