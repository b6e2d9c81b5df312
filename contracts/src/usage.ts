import { z } from 'zod'
import { listOf } from './http.ts'
import { Id } from './ids.ts'
import { Usage } from './llm.ts'
import { OwnerFilter } from './owners.ts'
import { method } from './rpc.ts'
import { TurnEndReason } from './runs.ts'
import { Reader } from './store.ts'

const Day = z.iso.date().refine((day) => day >= '1970', 'must not be before 1970')

/** What a report can be grouped by. Its items are sorted by these, in this order. */
export const USAGE_GROUPS = ['tenant', 'owner', 'day', 'agent', 'version', 'model'] as const
export type UsageGroup = (typeof USAGE_GROUPS)[number]

/** The value of `tenant` that stands for every tenant. */
export const ALL_TENANTS = '*'

/** The most items in one page of a report. */
export const MAX_USAGE_ITEMS = 10_000

const Groups = z
  .union([z.string(), z.array(z.string())])
  .transform((names) =>
    [names]
      .flat()
      .flatMap((list) => list.toLowerCase().split(/[\s,]+/))
      .filter(Boolean),
  )
  .pipe(z.array(z.enum(USAGE_GROUPS)))

/** The filters, groups and paging of a usage report. */
export const UsageQuery = z
  .object({
    from: Day.optional().describe('The first day, in UTC. By default, the range has 30 days'),
    to: Day.optional().describe('The last day. By default, today'),
    groupBy: Groups.optional().describe(
      `Comma-separated: any of ${USAGE_GROUPS.join(', ')}. By default, \`day,agent\``,
    ),
    owner: OwnerFilter.optional(),
    agent: Id.optional(),
    tenant: z
      .union([Id, z.literal(ALL_TENANTS)])
      .optional()
      .describe(
        "For the operator: another tenant, or `*` for all. By default, the caller's, or all if the report is grouped by tenant",
      ),
    after: z.base64url().max(8192).optional().describe('The `next` of the previous page'),
    limit: z.coerce
      .number()
      .int()
      .min(1)
      .max(MAX_USAGE_ITEMS)
      .optional()
      .describe('The most items in a page. By default, 1,000 with `groupBy` and 10,000 without'),
    format: z
      .enum(['json', 'csv'])
      .optional()
      .describe('A CSV has the items of all pages. `Accept: text/csv` also selects it'),
  })
  .refine(({ from, to }) => !from || !to || from <= to, '`from` must not be after `to`')
export type UsageQuery = z.infer<typeof UsageQuery>

const Totals = z.object({
  turns: z.int(),
  failures: z.int().describe('The turns that ended neither as `completed` nor as `cancelled`'),
  steps: z.int(),
  latencyMs: z
    .object({ mean: z.number(), max: z.number() })
    .optional()
    .describe("From a turn's start to its end, including waits for people"),
  usage: Usage,
})

/** One group of a report. It has the fields that the report is grouped by, where they are known. */
export const UsageItem = z.object({
  tenant: Id.optional(),
  owner: z.string().optional().describe("Absent for the tenant's own sessions"),
  day: z.iso.date().optional(),
  agent: Id.optional(),
  version: z.int().optional().describe("Absent for the operator's agents"),
  model: z.string().optional().describe('As `provider/model`'),
  ...Totals.shape,
})
export type UsageItem = z.infer<typeof UsageItem>

/** A usage report. Its totals cover all of its pages. */
export const TenantUsage = Totals.extend(listOf(UsageItem).shape)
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

/** Returns one page of a usage report. `api` has checked the caller's right to `query.tenant`. */
export const GetUsage = method<TenantUsage>()(
  'session-store',
  'usage',
  Reader.extend({ query: UsageQuery }),
  'api',
)
