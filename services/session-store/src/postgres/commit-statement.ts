/**
 * The SQL statement that commits a batch of writes. The batch is sent as JSON, with an object for
 * each session. That object holds the session's events, receipts and jobs, so they are inserted
 * only if the session's own row is written. The events' data is a parameter of its own.
 */
import { agentNameOf } from '@drover/contracts/sessions'
import { laneAt } from '@drover/contracts/subjects'
import type { EventRow, Job, SessionWrite } from '@drover/plugin/store'
import type pg from 'pg'
import {
  APPLY_FILES,
  acceptFiles,
  FILES_ACCEPTED,
  FILES_LOCKED,
  filesRowsOf,
} from './commit-files.ts'

const SESSION = `
  uid uuid, version int, head int, lane text, state text, ledger text, awaits jsonb, keeper text,
  holders text, title text, reason text, time timestamptz, previous timestamptz,
  events json, receipts json, jobs json`
const NEW_SESSION = `${SESSION}, tenant text, id text, agent text, origin text`

/**
 * Sets the lock timeout from inside the statement, before it touches a row. That costs no round
 * trip, and the setting ends with the transaction.
 */
const WAIT_BRIEFLY = `set_config('lock_timeout', '100ms', true) is not null`

// `offset 0` keeps the planner from moving the condition.
const sessionsIn = (json: string, columns: string): string =>
  `(select * from json_to_recordset(${json}) as r(${columns}) where ${WAIT_BRIEFLY} offset 0) r`

const update = (json: string, condition: string): string => `
  update sessions s set version = r.version, head = r.head, lane = r.lane, state = r.state,
    ledger = r.ledger, awaits = r.awaits, keeper = r.keeper, holders = r.holders, title = r.title,
    reason = coalesce(r.reason, s.reason), updated_at = r.time,
    unrelayed = s.unrelayed or r.head > s.head,
    queued_at = case when r.state = 'queued' then coalesce(s.queued_at, r.time) end
  from ${sessionsIn(json, SESSION)}
  where s.uid = r.uid and s.version = r.version - 1
    and (r.previous is null or s.updated_at = r.previous) ${condition}
  returning s.uid, s.tenant, s.lane, r.time, r.events, r.receipts, r.jobs`

const insertEvents = (data: string): string => `
  insert into events (session, time, seq, tenant, type, key, data)
  select uid, time, seq, tenant, type, key, convert_from(substr(${data}::bytea, at, size), 'UTF8')
  from written, json_to_recordset(events) as e(seq int, type text, key text, at int, size int)`

const UIDS = `select string_agg(uid::text, ' ') as uids`

const everything = (updates: string, data: string, creations: string, condition = ''): string => `
  updated as (${update(updates, condition)}),
  fresh as (select * from ${sessionsIn(creations, NEW_SESSION)}),
  created as (
    insert into sessions (uid, version, head, lane, state, ledger, awaits, keeper, holders, title,
      created_at, updated_at, tenant, id, agent, origin, queued_at)
    select uid, version, head, lane, state, ledger, awaits, keeper, holders, title,
      time, time, tenant, id, agent, origin, case when state = 'queued' then time end
    from fresh on conflict do nothing returning uid),
  written as (
    select * from updated union all
    select uid, tenant, lane, time, events, receipts, jobs from fresh
    where uid = any(array(select uid from created))),
  new_events as (${insertEvents(data)}),
  new_receipts as (
    insert into receipts select tenant, key, fingerprint, uid
    from written, json_to_recordset(receipts) as r(key text, fingerprint text)),
  new_jobs as (
    insert into jobs (tenant, session, lane, kind, payload, due)
    select tenant, uid, lane, kind, payload, coalesce(due, now())
    from written, json_to_recordset(jobs) as j(kind text, payload text, due timestamptz))`

/** Only updates sessions and appends events, which is all that most steps need. */
const APPEND = {
  name: 'append',
  text: `with written as (${update('$1', '')}), new_events as (${insertEvents('$2')}) ${UIDS} from written`,
}

/** Also creates sessions, and inserts receipts and jobs. */
const APPEND_ALL = {
  name: 'append-all',
  text: `with ${everything('$1', '$2', '$3').trim()} ${UIDS} from written`,
}

/** Also commits workspaces' files. */
const APPEND_FILES = {
  name: 'append-files',
  text: `
  with ${acceptFiles('$4', WAIT_BRIEFLY)}, ${everything('$1', '$2', '$3', FILES_ACCEPTED)}, ${APPLY_FILES}
  ${UIDS} from written`,
}

/**
 * Also skips sessions that need a locked row, and returns them. It is not the default, because
 * locking each row first is a second write.
 */
const APPEND_UNLOCKED = {
  name: 'append-unlocked',
  text: `
  with free as materialized (
    select uid from sessions where uid = any($4) for no key update skip locked),
  ${acceptFiles('$5', WAIT_BRIEFLY, 'skip locked')},
  ${everything('$1', '$2', '$3', `and r.uid = any(array(select uid from free)) ${FILES_ACCEPTED}`)},
  ${APPLY_FILES}
  select (${UIDS} from written),
    (${UIDS} from (
      select uid from sessions where uid = any($4) and uid <> all(array(select uid from free))
      union ${FILES_LOCKED}) locked)`,
}

/** Writes nothing, but needs every table, privilege and lock that a commit needs. */
export const EMPTY_COMMIT = `with ${everything("'[]'", "''", "'[]'").trim()} select`

/** The data of a batch's events, end to end. Inside the JSON, it would be escaped once and scanned three times. */
class EventBytes {
  #text = ''
  #bytes = 0

  /** Returns the event with the position of its data, counted from 1, in place of the data. */
  add({ seq, type, key, data }: EventRow): object {
    const [at, size] = [this.#bytes + 1, Buffer.byteLength(data)]
    this.#text += data
    this.#bytes += size
    return { seq, type, key, at, size }
  }

  toBuffer(): Buffer {
    return Buffer.from(this.#text)
  }
}

/** JSON that is stored as text is nested as a string: PostgreSQL refuses to parse a NUL in it. */
function rowOf(write: SessionWrite, data: EventBytes): object {
  const { record, state, holders, time, previousTime, events, receipts, jobs } = write
  const { info, version, ledger, writer, title } = record
  const parked = ledger.calls.filter((call) => call.awaits && !call.cancelled)
  const ending = events.findLast(({ type }) => type === 'turn/end')
  const row = {
    uid: info.uid,
    version,
    head: ledger.head,
    lane: laneAt(writer),
    state,
    ledger: JSON.stringify(ledger),
    awaits: parked.length > 0 ? parked.map((call) => call.awaits) : undefined,
    keeper: writer,
    holders: holders.join(' '),
    title,
    reason: ending && JSON.parse(ending.data).reason,
    time,
    previous: previousTime,
    events: events.map((event) => data.add(event)),
    receipts: receipts.length > 0 ? receipts : undefined,
    jobs: jobs.length > 0 ? jobs.map(jobRowOf) : undefined,
  }
  if (version > 1) return row
  const { tenant, id, uid: _, agent: __, ...origin } = info
  return { ...row, tenant, id, agent: agentNameOf(info), origin: JSON.stringify(origin) }
}

function jobRowOf({ kind, payload = null, due }: Job): object {
  const dueAt = due === undefined ? undefined : new Date(due).toISOString()
  return { kind, payload: JSON.stringify(payload), due: dueAt }
}

/**
 * The statement returns one row. Its first column lists the uids of the sessions that were written,
 * separated by spaces. With `skipLocked`, a second column lists those that were locked.
 */
export function commitStatement(
  writes: readonly SessionWrite[],
  { skipLocked = false } = {},
): pg.QueryArrayConfig & { values: unknown[] } {
  // Replicas that lock rows in the same order cannot deadlock.
  const ordered = writes.toSorted((a, b) => (a.record.info.uid < b.record.info.uid ? -1 : 1))
  const [updates, creations]: [object[], object[]] = [[], []]
  const data = new EventBytes()
  for (const write of ordered)
    (write.record.version > 1 ? updates : creations).push(rowOf(write, data))
  const values = [JSON.stringify(updates), data.toBuffer(), JSON.stringify(creations)]
  const files = ordered.flatMap(filesRowsOf)
  if (skipLocked) {
    const uids = ordered.map(({ record }) => record.info.uid)
    return {
      ...APPEND_UNLOCKED,
      values: [...values, uids, JSON.stringify(files)],
      rowMode: 'array',
    }
  }
  if (files.length > 0)
    return { ...APPEND_FILES, values: [...values, JSON.stringify(files)], rowMode: 'array' }
  const onlyAppends =
    creations.length === 0 &&
    writes.every(({ receipts, jobs }) => receipts.length + jobs.length === 0)
  return onlyAppends
    ? { ...APPEND, values: values.slice(0, 2), rowMode: 'array' }
    : { ...APPEND_ALL, values, rowMode: 'array' }
}
