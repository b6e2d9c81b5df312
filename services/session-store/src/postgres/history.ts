/** Stores a new session that starts with an existing log: a fork or an import. */
import { DroverError } from '@drover/contracts/errors'
import { type EventDraft, type SessionEvent, stamp } from '@drover/contracts/events'
import type { SessionInfo, SessionRef } from '@drover/contracts/sessions'
import type { Host } from '@drover/kernel/host'
import {
  type History,
  type Ledger,
  noSuchSession,
  type Receipt,
  type Tables,
} from '@drover/plugin/store'
import { CompiledQuery, type Kysely, sql } from 'kysely'
import { rowOf, titleAfter } from '../log/event-rows.ts'
import { EMPTY_LEDGER } from '../log/ledger.ts'
import { commitStatement } from './commit-statement.ts'
import { isUniqueViolation } from './failures.ts'
import { eventsOf, LAST_SEQ, rangesOf } from './log.ts'

type Db = Kysely<Tables>

export interface NewSession {
  info: SessionInfo
  host: Pick<Host, 'address' | 'hooks'>
  history: History
  /** Its `session/created`, which replaces that of the history. */
  created: EventDraft
  /** The events that end the history's open turn. */
  closing: EventDraft[]
  receipts: Receipt[]
}

/** What a new session takes over from its history. */
interface Start {
  /** The id of the session that the history comes from. */
  from: string
  title: string
  /** As it stands at the end of the history. */
  ledger: Ledger
  /** The time of `session/created`, if it is not now. */
  createdAt?: string
  /** Stores the history's events from seq 2 on, or a reference to them. */
  store(): Promise<unknown>
}

/**
 * Events in one statement. Encoding a huge statement would leave the transaction idle for so long
 * that PostgreSQL ends it.
 */
const EVENTS_PER_INSERT = 2000

/** A fork refers to its source's events, so it costs the same at any length. */
async function startOfFork(
  tx: Db,
  { info: { tenant, uid }, closing }: NewSession,
  { source, at }: { source: SessionRef; at: number },
): Promise<Start> {
  // This lock does not block the source's writes. It blocks its erasure, whose clean-up must see
  // the fork.
  const original = await tx
    .selectFrom('sessions')
    .select(['title', 'ledger'])
    .where('uid', '=', source.uid)
    .where('tenant', '=', tenant)
    .forKeyShare()
    .executeTakeFirst()
  if (!original) throw noSuchSession(source)
  const latest: Ledger = JSON.parse(original.ledger)
  if (at < 1 || at > latest.head)
    throw new DroverError('INVALID_REQUEST', `at: must be from 1 to ${latest.head}`)

  async function lastOf(...types: string[]): Promise<{ seq: number; type: string } | undefined> {
    const events = eventsOf(source.uid, { until: at, types, newestFirst: true }, 1)
    const query = sql<{ seq: number; type: string }>`select seq, type from (${events}) e`
    return (await query.execute(tx)).rows[0]
  }
  const endsTurn = closing.length > 0
  if (!endsTurn && (await lastOf('turn/start', 'turn/end'))?.type === 'turn/start')
    throw new DroverError('INVALID_REQUEST', `at: ${at} is inside a turn`)
  const checkpoint =
    latest.checkpoint <= at ? latest.checkpoint : ((await lastOf('compaction/applied'))?.seq ?? 0)
  // The loop trusts the snapshot in this event. An earlier one may come from an imported file.
  const ended = !endsTurn && latest.ended && latest.ended <= at ? latest.ended : undefined
  const reply = (await lastOf('assistant/message'))?.seq ?? 0

  return {
    from: source.id,
    title: original.title,
    ledger: { ...EMPTY_LEDGER, head: at, checkpoint, ended, reply },
    // A fork copies its source's ranges, so that no read has to follow a chain of forks.
    store: () =>
      sql`
        insert into log_ranges (tenant, session, source, after, until)
        select ${tenant}, ${uid}, * from (
          (${rangesOf(source.uid, { after: 1, until: at })})
          union all values (${uid}::uuid, 0, 1), (${uid}, ${at}::int, ${LAST_SEQ}::int)
        ) part where after < until`.execute(tx),
  }
}

function startOfImport(
  tx: Db,
  { info: { tenant, uid } }: NewSession,
  { events, blobs }: Extract<History, { events: readonly SessionEvent[] }>,
): Start {
  const [first] = events
  if (!first) throw new DroverError('INVALID_REQUEST', 'the history has no events')
  const checkpoint = events.findLast(({ type }) => type === 'compaction/applied')?.seq ?? 0
  return {
    from: first.session,
    title: titleAfter(events),
    ledger: { ...EMPTY_LEDGER, head: events.length, checkpoint },
    createdAt: first.time,
    async store() {
      for (let at = 1; at < events.length; at += EVENTS_PER_INSERT)
        await insertEvents(tx, { tenant, uid }, events.slice(at, at + EVENTS_PER_INSERT))
      for (const [name, bytes] of blobs)
        await tx.insertInto('blobs').values({ tenant, session: uid, name, bytes }).execute()
    },
  }
}

/** Unlike a commit, this keeps each event's own time. */
async function insertEvents(
  tx: Db,
  { tenant, uid }: Pick<SessionRef, 'tenant' | 'uid'>,
  events: readonly SessionEvent[],
): Promise<void> {
  const rows = events.map(({ seq, type, time, data }) => {
    return { session: uid, tenant, seq, type, time: new Date(time), data: JSON.stringify(data) }
  })
  await tx.insertInto('events').values(rows).execute()
}

/** The session's row, its receipts and its last event are written as in any other commit. */
async function insert(tx: Db, session: NewSession): Promise<number | undefined> {
  const { info, host, history, created, closing, receipts } = session
  const start =
    'source' in history
      ? await startOfFork(tx, session, history)
      : startOfImport(tx, session, history)
  const at = start.ledger.head
  const time = new Date().toISOString()
  const forked: EventDraft = { type: 'session/forked', data: { from: start.from, at } }
  const head = at + closing.length + 1
  const ledger = { ...start.ledger, head }
  const events = stamp([forked], info.id, head - 1, time)
  const jobs = host.hooks
    .listeners('store/before-commit')
    .flatMap((listener) => listener(events, info, { kind: 'input' }, ledger) ?? [])
  const { text, values } = commitStatement([
    {
      record: { info, version: 1, writer: host.address, title: start.title, ledger, relayed: 0 },
      state: 'idle',
      holders: [],
      time,
      events: events.map((event) => rowOf(event, receipts[0]?.key)),
      receipts,
      jobs,
    },
  ])
  const { rows } = await tx.executeQuery<{ uids: string | null }>(CompiledQuery.raw(text, values))
  if (!rows[0]?.uids) return undefined
  await insertEvents(tx, info, [
    ...stamp([created], info.id, 0, start.createdAt ?? time),
    ...stamp(closing, info.id, at, time),
  ])
  await start.store()
  const lastEnd = eventsOf(info.uid, { types: ['turn/end'], newestFirst: true }, 1)
  await sql`
    update sessions set reason = (select parseable(data) ->> 'reason' from (${lastEnd}) e)
    where uid = ${info.uid}`.execute(tx)
  await history.beforeCommit?.(tx)
  return head
}

/**
 * Stores an idle session in one transaction, and returns the seq of its last event. Returns
 * undefined if its id or the key of a receipt is taken.
 */
export function insertWithHistory(db: Db, session: NewSession): Promise<number | undefined> {
  return db
    .transaction()
    .execute((tx) => insert(tx, session))
    .catch((error: unknown) => {
      if (isUniqueViolation(error) && error.table === 'receipts') return undefined
      throw error
    })
}
