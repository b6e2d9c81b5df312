import type { Context } from '@deepseek-ai/cordis'
import type { SessionEvent } from '@drover/contracts/events'
import type { Usage } from '@drover/contracts/llm'
import { canSee, restrictionOf } from '@drover/contracts/owners'
import { AnonymiseUsage, GetUsage, type TenantUsage } from '@drover/contracts/usage'
import type { Job } from '@drover/plugin/persistence'
import { runPeriodically, serve } from '@drover/runtime/serve'
import { addUsage, NO_USAGE } from '@drover/session/usage'
import { sql } from 'kysely'

/** No job runner takes these. They only use the table to commit with their turn, in the same statement. */
const NEVER = Date.UTC(9999, 0)
const DEFAULT_DAYS = 30

type Spent = Usage & { turns: number }

export function usageJob(agent: string, time: string, spent: Spent, owner?: string): Job {
  return { kind: 'usage', due: NEVER, payload: { day: time.slice(0, 10), agent, owner, ...spent } }
}

/** A subagent's usage is counted with its own turns, and a summary's with its turn if it had one. */
function spentBy(event: SessionEvent): Spent | undefined {
  if (event.type === 'turn/end') return { ...(event.data.ownUsage ?? event.data.usage), turns: 1 }
  if (event.type === 'compaction/summarised' && !event.data.turn)
    return { ...event.data.usage, turns: 0 }
  return undefined
}

/** Ends an insert into `usage as u`. */
const ADD_TO_TOTALS = sql`
  on conflict (tenant, day, agent, owner) do update set
    turns = u.turns + excluded.turns, input_tokens = u.input_tokens + excluded.input_tokens,
    output_tokens = u.output_tokens + excluded.output_tokens, cached_input_tokens = u.cached_input_tokens + excluded.cached_input_tokens,
    cache_write_tokens = u.cache_write_tokens + excluded.cache_write_tokens, reasoning_tokens = u.reasoning_tokens + excluded.reasoning_tokens,
    cost = u.cost + excluded.cost, estimated = u.estimated or excluded.estimated`

/** One statement, so each job is counted exactly once. Replicas take rows in one order, and so cannot deadlock. */
const SETTLE = sql`
  with taken as (
    delete from jobs where id = any(array(select id from jobs where kind = 'usage' order by id for update)) returning tenant, payload)
  insert into usage as u
  select tenant, day, agent, sum(turns), sum("inputTokens"), sum("outputTokens"), coalesce(sum("cachedInputTokens"), 0),
    coalesce(sum("cacheWriteTokens"), 0), coalesce(sum("reasoningTokens"), 0),
    case when count(cost) = count(*) then sum(cost) end, coalesce(bool_or(estimated), false), coalesce(owner, '')
  from taken, json_to_record(payload::json) as spent(day date, agent text, owner text, turns int, "inputTokens" bigint,
    "outputTokens" bigint, "cachedInputTokens" bigint, "cacheWriteTokens" bigint, "reasoningTokens" bigint, cost numeric, estimated boolean)
  group by tenant, day, agent, owner order by tenant, day, agent, owner
  ${ADD_TO_TOTALS}`

/** A group of `usage` rows, as `turns` and `usage`. */
const TOTALS = sql`
  sum(turns)::float8 as turns, json_strip_nulls(json_build_object(
    'inputTokens', sum(input_tokens), 'outputTokens', sum(output_tokens), 'cachedInputTokens', nullif(sum(cached_input_tokens), 0),
    'cacheWriteTokens', nullif(sum(cache_write_tokens), 0), 'reasoningTokens', nullif(sum(reasoning_tokens), 0),
    'cost', case when count(cost) = count(*) then sum(cost) end, 'estimated', nullif(bool_or(estimated), false))) as usage`

export const inject = ['bus', 'database', 'journal']

/** Adds up what each tenant spends, by day, agent and end user. */
export function apply(ctx: Context): void {
  const { db } = ctx.database
  /** True at first, for what a replica that died left behind. */
  let owed = true

  ctx.on('store/before-commit', (events, { agent, owner }, operation) => {
    if (operation.kind !== 'decision') return undefined
    let jobs: Job[] | undefined
    for (const event of events) {
      const spent = spentBy(event)
      if (spent) jobs = [...(jobs ?? []), usageJob(agent, event.time, spent, owner)]
    }
    return jobs
  })
  ctx.on('store/committed', ({ jobs }) => {
    owed ||= jobs.some(({ kind }) => kind === 'usage')
  })
  ctx.on('store/erased', () => {
    owed = true
  })
  runPeriodically(ctx, 1000, 'the adding up of usage', async () => {
    if (!owed) return
    owed = false
    await SETTLE.execute(db).catch((error: unknown) => {
      owed = true
      throw error
    })
  })

  serve(ctx, AnonymiseUsage, async ({ tenant, owner }) => {
    await SETTLE.execute(db)
    await sql`
      with taken as (delete from usage where tenant = ${tenant} and owner = ${owner} returning *)
      insert into usage as u
      select tenant, day, agent, turns, input_tokens, output_tokens, cached_input_tokens, cache_write_tokens, reasoning_tokens, cost, estimated, ''
      from taken order by day, agent ${ADD_TO_TOTALS}`.execute(db)
  })

  serve(ctx, GetUsage, async ({ tenant, caller, query }) => {
    const {
      from,
      to = new Date().toISOString().slice(0, 10),
      owner = restrictionOf(caller),
    } = query
    if (!canSee(caller, { owner })) return { turns: 0, usage: NO_USAGE, items: [] }
    await SETTLE.execute(db)
    const { rows: items } = await sql<TenantUsage['items'][number]>`
      select to_char(day, 'YYYY-MM-DD') as day, agent, ${TOTALS} from usage
      where tenant = ${tenant} ${owner ? sql`and owner = ${owner}` : sql``}
        and day between coalesce(${from ?? null}::date, ${to}::date - ${DEFAULT_DAYS - 1}::int) and ${to}::date
      group by 1, 2 order by 1, 2`.execute(db)
    const turns = items.reduce((sum, item) => sum + item.turns, 0)
    return { turns, usage: items.reduce((sum, item) => addUsage(sum, item.usage), NO_USAGE), items }
  })
}
