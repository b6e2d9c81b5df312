import { laneAt } from '@drover/contracts/subjects'
import type { SessionWrite } from '@drover/plugin/store'
import type pg from 'pg'

/**
 * A batch travels as one text: a row for each session, some of whose fields are themselves rows. No
 * value holds a control character (JSON escapes them), so these can separate them, which spares
 * both sides the escaping of array literals. An empty field is null. Carrying each session's events
 * in its own row needs no join to find those that won.
 */
const OUTER = { row: '\x1c', field: '\x1d' }
const INNER = { row: '\x1e', field: '\x1f' }

const SESSION = {
  uid: 'uuid',
  version: 'int',
  head: 'int',
  lane: 'text',
  state: 'text',
  ledger: 'text',
  awaits: 'jsonb',
  keeper: 'text',
  holders: 'text',
  title: 'text',
  time: 'timestamptz',
  previous: 'timestamptz',
  events: 'text',
  receipts: 'text',
  jobs: 'text',
}
const NEW_SESSION = { ...SESSION, tenant: 'text', id: 'text', agent: 'text', origin: 'text' }
const EVENT = { seq: 'int', type: 'text', key: 'text', data: 'text' }
const RECEIPT = { key: 'text', fingerprint: 'text' }
const JOB = { kind: 'text', payload: 'text', due: 'timestamptz' }

const split = (text: string, { row, field }: typeof OUTER): string =>
  `string_to_array(unnest(string_to_array(${text} collate "C", '${row}')), '${field}', '') as f`
const typed = (columns: object): string[] =>
  Object.entries(columns).map(([name, type], at) => `f[${at + 1}]::${type} as ${name}`)

/**
 * Set from inside the statement, before it touches a row, so that it costs no round trip and
 * outlasts no transaction.
 */
const WAIT_BRIEFLY = `set_config('lock_timeout', '100ms', true) is not null`

// `offset 0` keeps the planner from splitting a row again for each of its fields.
const sessionsIn = (parameter: string, columns: object): string =>
  `(select ${typed(columns)} from (select ${split(parameter, OUTER)} where ${WAIT_BRIEFLY} offset 0) x) r`
const won = (list: string, columns: object): string =>
  `(select uid, tenant, lane, time, ${typed(columns)} from (select uid, tenant, lane, time, ${split(list, INNER)} from won offset 0) x) r`

const update = (input: string, condition: string): string => `
  update sessions s set version = r.version, head = r.head, lane = r.lane, state = r.state, ledger = r.ledger, awaits = r.awaits,
    keeper = r.keeper, holders = coalesce(r.holders, ''), title = coalesce(r.title, s.title), updated_at = r.time,
    unrelayed = s.unrelayed or r.head > s.head, queued_at = case when r.state = 'queued' then coalesce(s.queued_at, r.time) end
  from ${sessionsIn(input, SESSION)}
  where s.uid = r.uid and s.version = r.version - 1 and (r.previous is null or s.updated_at = r.previous) ${condition}
  returning s.uid, s.tenant, s.lane, r.time, r.events, r.receipts, r.jobs`

const INSERT_EVENTS = `
  insert into events (session, time, seq, tenant, type, key, data) select uid, time, seq, tenant, type, key, data from ${won('events', EVENT)}`

const UIDS = `select string_agg(uid::text, ' ') as written`

const everything = (updates: string, creations: string, condition = ''): string => `
  updated as (${update(updates, condition)}),
  fresh as (select * from ${sessionsIn(creations, NEW_SESSION)}),
  created as (
    insert into sessions (uid, version, head, lane, state, ledger, awaits, keeper, holders, title, created_at, updated_at, tenant, id, agent, origin, queued_at)
    select uid, version, head, lane, state, ledger, awaits, keeper, coalesce(holders, ''), coalesce(title, ''), time, time, tenant, id, agent, origin,
      case when state = 'queued' then time end
    from fresh on conflict do nothing returning uid),
  won as (
    select * from updated
    union all select uid, tenant, lane, time, events, receipts, jobs from fresh where uid = any(array(select uid from created))),
  e as (${INSERT_EVENTS}),
  p as (insert into receipts select tenant, key, fingerprint, uid from ${won('receipts', RECEIPT)}),
  j as (
    insert into jobs (tenant, session, lane, kind, payload, due)
    select tenant, uid, lane, kind, payload, coalesce(due, now()) from ${won('jobs', JOB)})`

/** What most steps need. */
const APPEND = {
  name: 'append',
  text: `with won as (${update('$1', '')}), e as (${INSERT_EVENTS}) ${UIDS} from won`,
}

const APPEND_ALL = {
  name: 'append-all',
  text: `with ${everything('$1', '$2').trim()} ${UIDS} from won`,
}

/**
 * It also returns the sessions that it passed over. Locking each row first is a second write, so
 * this is not the usual way.
 */
const APPEND_UNLOCKED = {
  name: 'append-unlocked',
  text: `
  with free as materialized (select uid from sessions where uid = any($3) for no key update skip locked),
  ${everything('$1', '$2', 'and r.uid = any(array(select uid from free))').trim()}
  select (${UIDS} from won), (${UIDS} from sessions where uid = any($3) and uid <> all(array(select uid from free)))`,
}

/** Writes nothing, but needs every table, right and lock that a commit does. */
export const EMPTY_COMMIT = `with ${everything("''", "''").trim()} select`

function inner<Item>(items: readonly Item[], fields: (item: Item) => unknown[]): string {
  return items.map((item) => fields(item).join(INNER.field)).join(INNER.row)
}

function rowOf({
  record,
  state,
  holders,
  time,
  previousTime,
  events,
  receipts,
  jobs,
}: SessionWrite): string {
  const { info, version, ledger, writer, title } = record
  const awaits = ledger.calls
    .filter((call) => call.awaits && !call.cancelled)
    .map((call) => call.awaits)
  const fields = [
    info.uid,
    version,
    ledger.head,
    laneAt(writer),
    state,
    JSON.stringify(ledger),
    awaits.length > 0 ? JSON.stringify(awaits) : '',
    writer,
    holders.join(' '),
    title,
    time,
    previousTime,
    inner(events, ({ seq, type, key, data }) => [seq, type, key, data]),
    inner(receipts, ({ key, fingerprint }) => [key, fingerprint]),
    inner(jobs, ({ kind, payload = null, due }) => [
      kind,
      JSON.stringify(payload),
      due === undefined ? '' : new Date(due).toISOString(),
    ]),
  ]
  if (version === 1) {
    const { tenant, id, uid: _, agent, ...origin } = info
    fields.push(tenant, id, agent, JSON.stringify(origin))
  }
  return fields.join(OUTER.field)
}

/**
 * Its one row lists, with spaces between, the sessions that were written and, with `skipLocked`,
 * those that were locked.
 */
export function commitStatement(
  writes: readonly SessionWrite[],
  { skipLocked = false } = {},
): pg.QueryArrayConfig {
  // Replicas that lock rows in the same order cannot deadlock.
  const ordered = writes.toSorted((a, b) => (a.record.info.uid < b.record.info.uid ? -1 : 1))
  const [updates, creations]: [string[], string[]] = [[], []]
  for (const write of ordered) (write.record.version > 1 ? updates : creations).push(rowOf(write))
  const values = [updates.join(OUTER.row), creations.join(OUTER.row)]
  if (skipLocked)
    return {
      ...APPEND_UNLOCKED,
      values: [...values, ordered.map(({ record }) => record.info.uid)],
      rowMode: 'array',
    }
  return creations.length === 0 &&
    writes.every(({ receipts, jobs }) => receipts.length + jobs.length === 0)
    ? { ...APPEND, values: [values[0]], rowMode: 'array' }
    : { ...APPEND_ALL, values, rowMode: 'array' }
}
