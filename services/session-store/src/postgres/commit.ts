import type { SessionWrite } from '@drover/plugin/persistence'
import pg from 'pg'
import { batched } from './batch.ts'
import { isUniqueViolation } from './failures.ts'

/**
 * A batch travels as one text: a row for each session, some of whose fields are themselves rows. No value holds a
 * control character (JSON escapes them), so these can separate them, which spares both sides the escaping of array
 * literals. An empty field is null. Carrying each session's events in its own row needs no join to find those that won.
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
const typed = (columns: object): string[] => Object.entries(columns).map(([name, type], at) => `f[${at + 1}]::${type} as ${name}`)

// `offset 0` keeps the planner from splitting a row again for each of its fields.
const sessionsIn = (parameter: string, columns: object): string =>
  `(select ${typed(columns)} from (select ${split(parameter, OUTER)} offset 0) x) r`
const won = (list: string, columns: object): string =>
  `(select uid, tenant, lane, time, ${typed(columns)} from (select uid, tenant, lane, time, ${split(list, INNER)} from won offset 0) x) r`

const UPDATE = `
  update sessions s set version = r.version, head = r.head, lane = r.lane, state = r.state, ledger = r.ledger, awaits = r.awaits,
    keeper = r.keeper, holders = coalesce(r.holders, ''), title = coalesce(r.title, s.title), updated_at = r.time,
    unrelayed = s.unrelayed or r.head > s.head, queued_at = case when r.state = 'queued' then coalesce(s.queued_at, r.time) end
  from ${sessionsIn('$1', SESSION)} where s.uid = r.uid and s.version = r.version - 1
  returning s.uid, s.tenant, s.lane, r.time, r.events, r.receipts, r.jobs`

const INSERT_EVENTS = `
  insert into events (session, time, seq, tenant, type, key, data) select uid, time, seq, tenant, type, key, data from ${won('events', EVENT)}`

const WINNERS = `select string_agg(uid::text, ' ') from won`

/** What most steps need. */
const APPEND = { name: 'append', text: `with won as (${UPDATE}), e as (${INSERT_EVENTS}) ${WINNERS}` }

const APPEND_ALL = {
  name: 'append-all',
  text: `
  with updated as (${UPDATE}),
  fresh as (select * from ${sessionsIn('$2', NEW_SESSION)}),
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
    select tenant, uid, lane, kind, payload, coalesce(due, now()) from ${won('jobs', JOB)})
  ${WINNERS}`,
}

function inner<Item>(items: readonly Item[], fields: (item: Item) => unknown[]): string {
  return items.map((item) => fields(item).join(INNER.field)).join(INNER.row)
}

function rowOf({ record, state, holders, time, events, receipts, jobs }: SessionWrite): string {
  const { info, version, ledger, lane, keeper, title } = record
  const awaits = ledger.calls.filter((call) => call.awaits && !call.cancelled).map((call) => call.awaits)
  const fields = [
    info.uid,
    version,
    ledger.head,
    lane,
    state,
    JSON.stringify(ledger),
    awaits.length > 0 ? JSON.stringify(awaits) : '',
    keeper,
    holders.join(' '),
    title,
    time,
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

function statementFor(writes: SessionWrite[]): pg.QueryArrayConfig {
  const [updates, creations]: [string[], string[]] = [[], []]
  for (const write of writes) (write.record.version > 1 ? updates : creations).push(rowOf(write))
  return creations.length === 0 && writes.every(({ receipts, jobs }) => receipts.length + jobs.length === 0)
    ? { ...APPEND, values: [updates.join(OUTER.row)], rowMode: 'array' }
    : { ...APPEND_ALL, values: [updates.join(OUTER.row), creations.join(OUTER.row)], rowMode: 'array' }
}

/** Group commit: one prepared statement, and so one round trip and one fsync, for the writes of many sessions. */
export function groupCommit(pool: pg.Pool): (write: SessionWrite) => Promise<boolean> {
  async function run(writes: SessionWrite[]): Promise<(boolean | Promise<boolean>)[]> {
    try {
      // Replicas that lock rows in the same order cannot deadlock.
      const ordered = writes.toSorted((a, b) => (a.record.info.uid < b.record.info.uid ? -1 : 1))
      const winners = (await pool.query<[string | null]>(statementFor(ordered))).rows[0]?.[0]?.split(' ') ?? []
      return writes.map(({ record }) => winners.length === writes.length || winners.includes(record.info.uid))
    } catch (error) {
      // The statement was rolled back. One session's fault must not fail its neighbours.
      if (writes.length > 1 && error instanceof pg.DatabaseError)
        return writes.map(async (write) => (await run([write]))[0] ?? false)
      if (isUniqueViolation(error) && error.table === 'receipts') return [false]
      throw error
    }
  }
  return batched(run)
}
