import { Id } from '@drover/contracts/ids'
import {
  ALL_TENANTS,
  MAX_USAGE_ITEMS,
  type TenantUsage,
  type UsageGroup,
  type UsageItem,
  type UsageQuery,
} from '@drover/contracts/usage'
import { DroverError, z } from '@drover/plugin'
import { type Database, paginate, sql } from '@drover/plugin/store'
import type { RawBuilder } from 'kysely'
import { COMBINED } from './totals.ts'

const DEFAULT_DAYS = 30

/** The aggregates of a group, which `itemOf` reads. */
const FIGURES = sql`
  sum(turns)::float8 as turns, sum(failures)::float8 as failures, sum(steps)::float8 as steps,
  round(sum(latency_ms) / nullif(sum(timed_turns), 0))::float8 as mean,
  max(max_latency_ms)::float8 as max,
  sum(input_tokens)::float8 as input, sum(output_tokens)::float8 as output,
  sum(cached_input_tokens)::float8 as cached, sum(cache_write_tokens)::float8 as written,
  sum(reasoning_tokens)::float8 as reasoning, sum(cost)::float8 as cost,
  bool_or(unpriced) as unpriced, bool_or(estimated) as estimated`

type Count = 'turns' | 'failures' | 'steps' | 'mean' | 'max' | 'cost'
type Tokens = 'input' | 'output' | 'cached' | 'written' | 'reasoning'
/** The aggregates of no rows are null. */
type Figures = Partial<
  Record<Count | Tokens, number | null> & Record<'unpriced' | 'estimated', boolean | null>
>
type Row = Figures & Pick<UsageItem, UsageGroup>

function itemOf(row: Row): UsageItem {
  return {
    tenant: row.tenant,
    owner: row.owner || undefined,
    day: row.day,
    agent: row.agent,
    version: row.version || undefined,
    model: row.model || undefined,
    turns: row.turns ?? 0,
    failures: row.failures ?? 0,
    steps: row.steps ?? 0,
    latencyMs: typeof row.mean === 'number' ? { mean: row.mean, max: row.max ?? 0 } : undefined,
    usage: {
      inputTokens: row.input ?? 0,
      outputTokens: row.output ?? 0,
      cachedInputTokens: row.cached || undefined,
      cacheWriteTokens: row.written || undefined,
      reasoningTokens: row.reasoning || undefined,
      cost: row.unpriced ? undefined : (row.cost ?? 0),
      estimated: row.estimated || undefined,
    },
  }
}

/** The report of no usage. */
export const EMPTY_REPORT: TenantUsage = { ...itemOf({}), items: [], next: null }

const Name = z.string().regex(/^[^\0]*$/)
/** A cursor holds the values that the last item of a page is grouped by. */
const Cursor = z
  .object({
    tenant: Id,
    owner: Name,
    day: z.iso.date(),
    agent: Id,
    version: z.int32(),
    model: Name,
  })
  .partial()

function cursorOf(row: Row, groups: readonly UsageGroup[]): string {
  return Buffer.from(JSON.stringify(row, [...groups])).toString('base64url')
}

function valuesIn(cursor: string, groups: readonly UsageGroup[]): unknown[] {
  try {
    const last = Cursor.parse(JSON.parse(Buffer.from(cursor, 'base64url').toString()))
    const values = groups.map((group) => last[group])
    if (values.length > 0 && !values.includes(undefined)) return values
  } catch {
    // It gets the same error as the cursor of another report.
  }
  throw new DroverError('INVALID_REQUEST', 'after: must be the `next` of the same report')
}

function filterOf({ tenant, owner, agent, from, to }: UsageQuery): RawBuilder<unknown> {
  return sql`
    day between coalesce(${from ?? null}::date, ${to}::date - ${DEFAULT_DAYS - 1}::int) and ${to}::date
    ${tenant === ALL_TENANTS ? sql`` : sql`and tenant = ${tenant}`}
    ${owner ? sql`and owner = ${owner}` : sql``}
    ${agent ? sql`and agent = ${agent}` : sql``}`
}

/** Reads one page of a report, and its totals, from one snapshot. The query has its defaults. */
export async function report(db: Database['db'], query: UsageQuery): Promise<TenantUsage> {
  const { groupBy: groups = [], owner, after, limit = MAX_USAGE_ITEMS } = query
  const list = sql.raw(groups.join())
  const key = groups.length > 0 ? sql`${list},` : sql``
  const byKey = groups.length > 0 ? sql`group by ${list} order by ${list}` : sql``
  const byOwner = sql`usage where ${filterOf(query)}`
  const source = owner ? byOwner : sql`usage_totals where ${filterOf(query)}`
  // Owners may be very many, so only those of one page are read. Any other report reads its rows once.
  const pagesOwners = !owner && groups.includes('owner')
  const combined = pagesOwners
    ? sql`select ${sql.raw(COMBINED)} from ${source}`
    : sql`select ${key} ${sql.raw(COMBINED)} from ${source} ${byKey}`
  const { rows } = await sql<{ totals: Figures; page: Row[] | null }>`
    with combined as (${combined}),
    page as (
      select ${key} ${FIGURES} from ${pagesOwners ? byOwner : sql`combined where true`}
        ${after ? sql`and (${list}) > (${sql.join(valuesIn(after, groups))})` : sql``}
      ${byKey} limit ${limit + 1})
    select (select to_json(t) from (select ${FIGURES} from combined) t) as totals,
      (select json_agg(page) from page) as page`.execute(db)
  const page = paginate(rows[0]?.page ?? [], limit, {
    itemOf,
    cursorOf: (row) => cursorOf(row, groups),
  })
  return { ...itemOf(rows[0]?.totals ?? {}), ...page }
}
