/** Loads a year of sessions by SQL, with their metadata, words and usage. */
import { LABELS, PREFIX_LENGTHS } from '../../plugins/search/parts.ts'
import type { Stack } from '../fixture/stack.ts'

const DAY_MS = 86_400_000
/** The words of one session. */
const WORDS = 24

/** A number from 1 to `max`, where n is about n times rarer than 1, as words and customers are. */
const zipf = (max: number): string => `floor(power(${max + 1}, random()))::int`

/**
 * The tenant `default` has 80% of the sessions, and 49 others share the rest. Every session has one
 * turn. `retired` is in every session of the first half of the year, and in no later one.
 */
export async function loadSessions(stack: Stack, count: number): Promise<void> {
  const start = Date.now() - 365 * DAY_MS
  const prefixes = PREFIX_LENGTHS.map(
    (length) => `'${LABELS.prefix('')}' || left(uid::text, ${length})`,
  )
  await stack.query(`
    set maintenance_work_mem = '1GB'; set work_mem = '256MB'; set jit = off;
    select setseed(0.5);
    create temporary table made as
    select n, (lpad(to_hex(ms), 12, '0') || lpad(to_hex(n), 20, '0'))::uuid as uid, to_timestamp(ms / 1000.0) as time,
      case when random() < 0.8 then 'default' else 'team' || ${zipf(49)} end as tenant,
      case when n % 100000 = 77 then 'rare' else 'agent' || ${zipf(8)} end as agent,
      'user:u' || ${zipf(100_000)} as owner, 'c' || ${zipf(20_000)} as customer,
      case when n % 50000 = 77 then 'blocked' when random() < 0.04 then 'error' else 'completed' end as reason,
      (1000 * power(60, random()))::int as latency
    from generate_series(1, ${count}) n,
      lateral (select ${start} + (n::float8 * ${(365 * DAY_MS) / count})::bigint as ms) t;

    -- Building an index afterwards is much faster than adding to it.
    create temporary table built as
    select indexname, indexdef from pg_indexes
    where tablename in ('sessions', 'session_metadata', 'search_parts', 'usage')
      and indexname not in (select conname from pg_constraint);
    do $$ declare name text; begin
      for name in select indexname from built loop execute 'drop index ' || name; end loop; end $$;
    alter table sessions disable trigger index_metadata;

    insert into sessions (uid, tenant, id, agent, origin, title, lane, state, reason, version, head, ledger, keeper,
      holders, relayed, unrelayed, created_at, updated_at)
    select uid, tenant, uid, agent,
      format('{"owner":"%s","metadata":{"customer":"%s","plan":"%s"},"workspace":{"kind":"own"}}', owner, customer,
        case when n % 10 = 0 then 'pro' else 'free' end),
      'Question ' || n || ' about an order that has not arrived yet', 'main', 'idle', reason, 4, 9,
      '{"head":9,"checksum":123456789,"checkpoint":0,"turn":0,"reply":6,"ended":9,"inbox":0,"wake":"none","calls":[]}',
      'main.session-store.gone', '', 9, false, time, time
    from made;
    insert into session_metadata
    select metadata_hash(tenant, key, value), uid, tenant from made, lateral (values
      ('customer', customer), ('plan', case when n % 10 = 0 then 'pro' else 'free' end)) pair(key, value)
    order by 1, 2;
    insert into search_parts
    select uid, 0, tenant, array_to_tsvector(array[
      '${LABELS.tenant('')}' || tenant, '@o' || left(encode(sha256(owner::bytea), 'hex'), 16), ${prefixes}, 'order' || n,
      ${Array.from({ length: WORDS }, () => `'w' || ${zipf(50_000)}`)}]
      || case when n < ${count / 2} then '{retired}'::text[] end
      || case when n % 40 = 0 then '{退,款,退款}'::text[] end
      || case when n % 10 = 3 then '{${LABELS.split}}'::text[] end)
    from made;

    create temporary view spent as
    select tenant, owner, time::date as day, agent, 1 + n * 12 / ${count + 1} as version, 'openai/model' || n % 3 as model,
      '' as base, reason, latency from made;
    ${usageFrom('usage', 'tenant, day, agent, version, model, base, owner')};
    ${usageFrom('usage_totals', 'tenant, day, agent, version, model, base')};

    alter table sessions enable trigger index_metadata;
    do $$ declare definition text; begin
      for definition in select indexdef from built loop execute definition; end loop; end $$`)
  await stack.query('vacuum analyze')
  await stack.query('checkpoint')
}

function usageFrom(table: string, key: string): string {
  return `
    insert into ${table} (${key}, turns, failures, steps, timed_turns, latency_ms, max_latency_ms, input_tokens,
      output_tokens, cached_input_tokens, cache_write_tokens, reasoning_tokens, cost, unpriced, estimated)
    select ${key}, count(*), count(*) filter (where reason <> 'completed'), 3 * count(*), count(*), sum(latency),
      max(latency), sum(latency), sum(latency) / 10, 0, 0, 0, sum(latency) * 0.000003, false, false
    from spent group by ${key} order by day`
}
