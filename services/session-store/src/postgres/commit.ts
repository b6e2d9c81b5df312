import type { SessionWrite } from '@drover/plugin/persistence'
import pg from 'pg'
import { batched } from './batch.ts'
import { isUniqueViolation } from './failures.ts'

type Columns = Record<string, string>

const SESSION = {
  uid: 'uuid',
  version: 'int',
  head: 'int',
  lane: 'text',
  state: 'text',
  ledger: 'text',
  keeper: 'text',
  holders: 'text',
  title: 'text',
  time: 'timestamptz',
}
const NEW_SESSION = { ...SESSION, tenant: 'text', id: 'text', agent: 'text', origin: 'text' }
const EVENT = { session: 'uuid', seq: 'int', type: 'text', key: 'text', data: 'text' }
const RECEIPT = { session: 'uuid', key: 'text', fingerprint: 'text' }
const JOB = { session: 'uuid', kind: 'text', payload: 'text', due: 'timestamptz' }

/**
 * Each column travels as one parameter, its values joined by line feeds. No value holds one (JSON escapes
 * them), and this spares both sides the escaping of array literals. A missing or empty value is "\N", which is null.
 */
function statement(name: string, text: (rows: (columns: Columns) => string) => string): { name: string; text: string } {
  let parameter = 0
  const rows = (columns: Columns): string => {
    const arrays = Object.values(columns).map((type) => `string_to_array($${++parameter} collate "C", E'\\n', '\\N')::${type}[]`)
    return `unnest(${arrays.join(', ')}) as r(${Object.keys(columns).join(', ')})`
  }
  return { name, text: text(rows) }
}

const update = (rows: string): string => `
  update sessions s set version = r.version, head = r.head, lane = r.lane, state = r.state, ledger = r.ledger, keeper = r.keeper,
    holders = coalesce(r.holders, ''), title = coalesce(r.title, s.title), updated_at = r.time, unrelayed = s.unrelayed or r.head > s.head,
    queued_at = case when r.state = 'queued' then coalesce(s.queued_at, r.time) end
  from ${rows} where s.uid = r.uid and s.version = r.version - 1
  returning s.uid, s.tenant, s.lane, r.time`

const insertEvents = (rows: string): string => `
  insert into events (session, time, seq, tenant, type, key, data)
  select r.session, won.time, r.seq, won.tenant, r.type, r.key, r.data from ${rows} join won on won.uid = r.session`

/** What most steps need. */
const APPEND = statement(
  'append',
  (rows) => `with won as (${update(rows(SESSION))}), e as (${insertEvents(rows(EVENT))}) select uid from won`,
)

const APPEND_ALL = statement(
  'append-all',
  (rows) => `
  with updated as (${update(rows(SESSION))}),
  created as (
    insert into sessions (uid, version, head, lane, state, ledger, keeper, holders, title, created_at, updated_at, tenant, id, agent, origin, queued_at)
    select uid, version, head, lane, state, ledger, keeper, coalesce(holders, ''), coalesce(title, ''), time, time, tenant, id, agent, origin,
      case when state = 'queued' then time end
    from ${rows(NEW_SESSION)}
    on conflict do nothing returning uid, tenant, lane, updated_at as time),
  won as (select * from updated union all select * from created),
  e as (${insertEvents(rows(EVENT))}),
  p as (insert into receipts select won.tenant, r.key, r.fingerprint, r.session from ${rows(RECEIPT)} join won on won.uid = r.session),
  j as (
    insert into jobs (tenant, session, lane, kind, payload, due)
    select won.tenant, r.session, won.lane, r.kind, r.payload, coalesce(r.due, now()) from ${rows(JOB)} join won on won.uid = r.session)
  select uid from won`,
)

class Table {
  readonly columns: string[]

  constructor(columns: Columns) {
    this.columns = Object.keys(columns).map(() => '')
  }

  add(...values: (string | number | undefined)[]): void {
    for (let index = 0; index < values.length; index++) {
      const value = values[index] === undefined || values[index] === '' ? '\\N' : values[index]
      this.columns[index] = this.columns[index] ? `${this.columns[index]}\n${value}` : `${value}`
    }
  }
}

function parameters(writes: SessionWrite[]): pg.QueryArrayConfig {
  const [updates, events, creations, receipts, jobs] = [
    new Table(SESSION),
    new Table(EVENT),
    new Table(NEW_SESSION),
    new Table(RECEIPT),
    new Table(JOB),
  ]
  for (const write of writes) {
    const { info, version, ledger, lane, keeper, title } = write.record
    const { uid } = info
    const session = [
      uid,
      version,
      ledger.head,
      lane,
      write.state,
      JSON.stringify(ledger),
      keeper,
      write.holders.join(' '),
      title,
      write.time,
    ]
    if (version > 1) updates.add(...session)
    else
      creations.add(
        ...session,
        info.tenant,
        info.id,
        info.agent,
        JSON.stringify({ workspace: info.workspace, metadata: info.metadata, parent: info.parent }),
      )
    for (const { seq, type, key, data } of write.events) events.add(uid, seq, type, key, data)
    for (const { key, fingerprint } of write.receipts) receipts.add(uid, key, fingerprint)
    for (const { kind, payload, due } of write.jobs)
      jobs.add(uid, kind, JSON.stringify(payload ?? null), due === undefined ? undefined : new Date(due).toISOString())
  }
  const plain = [creations, receipts, jobs].every(({ columns }) => !columns[0])
  const [query, tables] = plain ? [APPEND, [updates, events]] : [APPEND_ALL, [updates, creations, events, receipts, jobs]]
  return { ...query, values: tables.flatMap(({ columns }) => columns), rowMode: 'array' }
}

/** Group commit: one prepared statement, and so one round trip and one fsync, for the writes of many sessions. */
export function groupCommit(pool: pg.Pool): (write: SessionWrite) => Promise<boolean> {
  async function run(writes: SessionWrite[]): Promise<(boolean | Promise<boolean>)[]> {
    try {
      // Replicas that lock rows in the same order cannot deadlock.
      const { rows } = await pool.query<[string]>(
        parameters(writes.toSorted((a, b) => (a.record.info.uid < b.record.info.uid ? -1 : 1))),
      )
      const won = rows.length === writes.length ? undefined : new Set(rows.flat())
      return writes.map(({ record }) => won?.has(record.info.uid) ?? true)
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
