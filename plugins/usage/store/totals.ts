/** The statements that write the tables `usage` and `usage_totals`. */
import { sql } from '@drover/plugin/store'
import type { RawBuilder } from 'kysely'

/** The columns that hold figures, each with the aggregate that combines its values. */
const FIGURES = Object.entries({
  turns: 'sum',
  failures: 'sum',
  steps: 'sum',
  timed_turns: 'sum',
  latency_ms: 'sum',
  max_latency_ms: 'max',
  input_tokens: 'sum',
  output_tokens: 'sum',
  cached_input_tokens: 'sum',
  cache_write_tokens: 'sum',
  reasoning_tokens: 'sum',
  cost: 'sum',
  unpriced: 'bool_or',
  estimated: 'bool_or',
} as const)

/** Combines a group of rows into one that has the same figures. */
export const COMBINED = FIGURES.map(
  ([name, aggregate]) => `${aggregate}(${name}) as ${name}`,
).join()

const KEYS = {
  usage: 'tenant, owner, day, agent, version, model, base',
  usage_totals: 'tenant, day, agent, version, model, base',
}

/** Adds the rows of `spent` to a table. All replicas lock rows in one order, so none deadlocks. */
function addSpentTo(table: keyof typeof KEYS): RawBuilder<unknown> {
  const key = KEYS[table]
  const merges = FIGURES.map(([name, aggregate]) => {
    const [old, added] = [`u.${name}`, `excluded.${name}`]
    return `${name} = ${aggregate === 'sum' ? `${old} + ${added}` : `greatest(${old}, ${added})`}`
  })
  return sql.raw(`
    insert into ${table} as u (${key}, ${FIGURES.map(([name]) => name)})
    select ${key}, ${COMBINED}
    from spent group by ${key} order by ${key}
    on conflict (${key}) do update set ${merges}`)
}

/** Moves all usage jobs into the totals. It is one statement, so each job counts exactly once. */
export const ADD_UP_JOBS = sql`
  with taken as (
    delete from jobs
    where id = any(array(select id from jobs where kind = 'usage' order by id for update))
    returning tenant, session, payload),
  spent as (
    select tenant, session, turn, coalesce(owner, '') as owner, day, agent, coalesce(base, '') as base,
      coalesce(version, 0) as version, coalesce(model, '') as model, turns,
      coalesce(failures, 0) as failures, coalesce(steps, 0) as steps,
      ("latencyMs" is not null)::int as timed_turns,
      coalesce("latencyMs", 0) as latency_ms, coalesce("latencyMs", 0) as max_latency_ms,
      "inputTokens" as input_tokens, "outputTokens" as output_tokens,
      coalesce("cachedInputTokens", 0) as cached_input_tokens,
      coalesce("cacheWriteTokens", 0) as cache_write_tokens,
      coalesce("reasoningTokens", 0) as reasoning_tokens,
      coalesce(cost, 0) as cost, cost is null as unpriced, coalesce(estimated, false) as estimated
    from taken, json_to_record(payload::json) as job(
      turn int, owner text, day date, agent text, base text, version int, model text, turns int,
      failures int, steps int, "latencyMs" bigint, "inputTokens" bigint, "outputTokens" bigint,
      "cachedInputTokens" bigint, "cacheWriteTokens" bigint, "reasoningTokens" bigint,
      cost numeric, estimated boolean)),
  ended as (
    delete from usage_open open using spent
    where open.session = spent.session and open.turn <= spent.turn),
  by_owner as (${addSpentTo('usage')})
  ${addSpentTo('usage_totals')}`

/** Moves an end user's usage to the tenant's rows that have no owner. */
export function anonymise(tenant: string, owner: string): RawBuilder<unknown> {
  const kept = sql.raw(`${KEYS.usage_totals}, ${FIGURES.map(([name]) => name)}`)
  return sql`
    with spent as (
      delete from usage where tenant = ${tenant} and owner = ${owner}
      returning ${kept}, ''::text as owner)
    ${addSpentTo('usage')}`
}
