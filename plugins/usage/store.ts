import { canSee, restrictionOf } from '@drover/contracts/owners'
import { AnonymiseUsage, GetUsage, type TenantUsage } from '@drover/contracts/usage'
import { type Context, runPeriodically, type SessionEvent, type Usage } from '@drover/plugin'
import { type Job, sql } from '@drover/plugin/store'
import { addUsage, NO_USAGE } from '@drover/session/usage'

/**
 * Usage jobs have no handler and are never due. They are in the table `jobs` only so that they
 * commit in the same statement as their turn's end.
 */
const NEVER = Date.UTC(9999, 0)
const DEFAULT_DAYS = 30
/** The events that report what a model request in a turn used. */
const METERED = ['assistant/message', 'assistant/attempt', 'compaction/summarised'] as const

type Spent = Usage & { turns: number }

function usageJob(agent: string, time: string, spent: Spent, owner?: string): Job {
  return { kind: 'usage', due: NEVER, payload: { day: time.slice(0, 10), agent, owner, ...spent } }
}

/** A subagent's usage counts with its own turns, and a summary's with its turn if it had one. */
function spentBy(event: SessionEvent): Spent | undefined {
  if (event.type === 'turn/end') return { ...(event.data.ownUsage ?? event.data.usage), turns: 1 }
  if (event.type === 'compaction/summarised' && !event.data.turn)
    return { ...event.data.usage, turns: 0 }
  return undefined
}

/** The conflict clause for an `insert into usage as u`. */
const ADD_TO_TOTALS = sql`
  on conflict (tenant, day, agent, owner) do update set
    turns = u.turns + excluded.turns,
    input_tokens = u.input_tokens + excluded.input_tokens,
    output_tokens = u.output_tokens + excluded.output_tokens,
    cached_input_tokens = u.cached_input_tokens + excluded.cached_input_tokens,
    cache_write_tokens = u.cache_write_tokens + excluded.cache_write_tokens,
    reasoning_tokens = u.reasoning_tokens + excluded.reasoning_tokens,
    cost = u.cost + excluded.cost,
    estimated = u.estimated or excluded.estimated`

/**
 * Moves all usage jobs into the totals. It is one statement, so each job is counted exactly once.
 * All replicas lock rows in the same order, so they cannot deadlock.
 */
const ADD_UP_JOBS = sql`
  with taken as (
    delete from jobs
    where id = any(array(select id from jobs where kind = 'usage' order by id for update))
    returning tenant, payload)
  insert into usage as u
  select tenant, day, agent, sum(turns), sum("inputTokens"), sum("outputTokens"),
    coalesce(sum("cachedInputTokens"), 0), coalesce(sum("cacheWriteTokens"), 0),
    coalesce(sum("reasoningTokens"), 0), case when count(cost) = count(*) then sum(cost) end,
    coalesce(bool_or(estimated), false), coalesce(owner, '')
  from taken, json_to_record(payload::json) as spent(
    day date, agent text, owner text, turns int, "inputTokens" bigint, "outputTokens" bigint,
    "cachedInputTokens" bigint, "cacheWriteTokens" bigint, "reasoningTokens" bigint, cost numeric,
    estimated boolean)
  group by tenant, day, agent, owner order by tenant, day, agent, owner
  ${ADD_TO_TOTALS}`

/** Sums a group of `usage` rows into the columns `turns` and `usage`. */
const TOTALS = sql`
  sum(turns)::float8 as turns, json_strip_nulls(json_build_object(
    'inputTokens', sum(input_tokens),
    'outputTokens', sum(output_tokens),
    'cachedInputTokens', nullif(sum(cached_input_tokens), 0),
    'cacheWriteTokens', nullif(sum(cache_write_tokens), 0),
    'reasoningTokens', nullif(sum(reasoning_tokens), 0),
    'cost', case when count(cost) = count(*) then sum(cost) end,
    'estimated', nullif(bool_or(estimated), false))) as usage`

export const inject = ['rpc', 'database', 'journal']

/** Adds up what each tenant spends, by day, agent and end user. */
export function apply(ctx: Context): void {
  const { db } = ctx.database
  /** Whether there may be usage jobs to add up. At first, a dead replica may have left some. */
  let hasJobs = true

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
    hasJobs ||= jobs.some(({ kind }) => kind === 'usage')
  })
  // A turn's usage is counted when it ends, and the open turn of an erased session never will.
  ctx.on('store/before-purge', async ({ record: { info, ledger }, events, addJob }) => {
    if (!ledger.turn) return
    let usage = NO_USAGE
    for await (const { data } of events(METERED, ledger.turn))
      usage = addUsage(usage, data.usage ?? NO_USAGE)
    addJob(usageJob(info.agent, new Date().toISOString(), { ...usage, turns: 1 }, info.owner))
  })
  ctx.on('store/erased', () => {
    hasJobs = true
  })
  runPeriodically(ctx, 1000, 'the adding up of usage', async () => {
    if (!hasJobs) return
    hasJobs = false
    await ADD_UP_JOBS.execute(db).catch((error: unknown) => {
      hasJobs = true
      throw error
    })
  })

  /** Moves an end user's usage to the tenant's rows that have no owner. */
  async function anonymise({ tenant, owner }: { tenant: string; owner: string }): Promise<void> {
    await ADD_UP_JOBS.execute(db)
    await sql`
      with taken as (delete from usage where tenant = ${tenant} and owner = ${owner} returning *)
      insert into usage as u
      select tenant, day, agent, turns, input_tokens, output_tokens, cached_input_tokens,
        cache_write_tokens, reasoning_tokens, cost, estimated, ''
      from taken order by day, agent ${ADD_TO_TOTALS}`.execute(db)
  }
  ctx.on('store/erase-owner', anonymise)
  // During a rolling upgrade, an older `api` still calls this.
  ctx.rpc.serve(AnonymiseUsage, anonymise)

  ctx.rpc.serve(GetUsage, async ({ tenant, caller, query }) => {
    const {
      from,
      to = new Date().toISOString().slice(0, 10),
      owner = restrictionOf(caller),
    } = query
    if (!canSee(caller, { owner })) return { turns: 0, usage: NO_USAGE, items: [] }
    await ADD_UP_JOBS.execute(db)
    const { rows: items } = await sql<TenantUsage['items'][number]>`
      select to_char(day, 'YYYY-MM-DD') as day, agent, ${TOTALS} from usage
      where tenant = ${tenant} ${owner ? sql`and owner = ${owner}` : sql``}
        and day between coalesce(${from ?? null}::date, ${to}::date - ${DEFAULT_DAYS - 1}::int)
          and ${to}::date
      group by 1, 2 order by 1, 2`.execute(db)
    const turns = items.reduce((sum, item) => sum + item.turns, 0)
    return { turns, usage: items.reduce((sum, item) => addUsage(sum, item.usage), NO_USAGE), items }
  })
}
