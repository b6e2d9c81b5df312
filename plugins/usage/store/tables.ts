/**
 * `usage` has a row for each owner, day, agent, version and model. `usage_totals` has the same
 * figures without owners, so most reports read few rows however many end users there are. Neither
 * names a session, so both outlive erasure. An empty name and the version 0 stand for none.
 */
export const MIGRATIONS = [
  `
  alter table usage
    -- For a stored agent, the operator's agent that it extends.
    add column base text not null default '',
    add column version integer not null default 0,
    add column model text collate "C" not null default '',
    add column failures bigint not null default 0,
    add column steps bigint not null default 0,
    -- The turns whose latency is known.
    add column timed_turns bigint not null default 0,
    add column latency_ms bigint not null default 0,
    add column max_latency_ms bigint not null default 0,
    -- Some of the usage had no price. The cost is that of the rest.
    add column unpriced boolean not null default false,
    drop constraint usage_pkey, add primary key (tenant, owner, day, agent, version, model, base);
  update usage set cost = 0, unpriced = true where cost is null;
  drop index usage_by_owner;
  create index usage_by_day on usage (tenant, day);
  create index usage_by_agent on usage (tenant, agent, day);

  create table usage_totals as
  select tenant, day, agent, version, model, base, sum(turns)::bigint as turns,
    0::bigint as failures, 0::bigint as steps,
    0::bigint as timed_turns, 0::bigint as latency_ms, 0::bigint as max_latency_ms,
    sum(input_tokens)::bigint as input_tokens, sum(output_tokens)::bigint as output_tokens,
    sum(cached_input_tokens)::bigint as cached_input_tokens,
    sum(cache_write_tokens)::bigint as cache_write_tokens,
    sum(reasoning_tokens)::bigint as reasoning_tokens,
    sum(cost) as cost, bool_or(unpriced) as unpriced, bool_or(estimated) as estimated
  from usage group by 1, 2, 3, 4, 5, 6;
  alter table usage_totals add primary key (tenant, day, agent, version, model, base);
  create index usage_totals_by_day on usage_totals (day);

  -- What open turns have spent so far. It is kept only for tenants that have a cap.
  create table usage_open (
    tenant text not null,
    session uuid primary key,
    turn integer not null,
    owner text collate "C" not null,
    agent text not null,
    base text not null,
    day date not null,
    tokens bigint not null,
    cost numeric not null
  );
  create index usage_open_by_owner on usage_open (tenant, owner);
  `,
  `
  create table caps (
    tenant text not null,
    id text collate "C" not null,
    -- Empty for a cap on every owner, or on every agent.
    owner text collate "C" not null,
    agent text not null,
    period text not null,
    set_by text not null,
    cost numeric,
    tokens bigint,
    -- The end of the period whose warning has been given.
    warned_until timestamptz,
    primary key (tenant, id),
    -- This also bounds the number of caps that cover one turn.
    unique (tenant, owner, agent, period, set_by)
  )`,
]
