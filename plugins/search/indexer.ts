/**
 * Keeps the index up to date, off the turn's path. A commit that has text also stores a job, so no
 * crash can lose a message. Short texts are indexed in batches. Anything longer is read from the log.
 */
import { setImmediate as yieldToOthers } from 'node:timers/promises'
import { textOf } from '@drover/contracts/content'
import { parseJson } from '@drover/contracts/json'
import { type Context, runPeriodically, type SessionEvent } from '@drover/plugin'
import {
  type DueJob,
  type Job,
  NEVER_DUE,
  type NewJob,
  type SessionJob,
  sql,
} from '@drover/plugin/store'
import { piecesOf, termsIn } from '@drover/session/terms'
import { addTerms, dropErased, type Entry, type Indexed, PART_TERMS, setTitle } from './parts.ts'

/** Holds a short text. These jobs have no handler and are never due: `indexBatch` takes them. */
const TEXT = 'search/text'
/** Indexes a range of a log, a page at a time. */
const RANGE = 'search/range'
const TITLE = 'search/title'
/** Indexes the sessions that are older than the index, from the uid in its payload downwards. */
const BACKFILL = 'search/backfill'

const MESSAGES = ['inbox/added', 'assistant/message']
/** The longest text that a job holds, and about the most that is split into terms at once. */
const SHORT_TEXT = 4000
/** Only this many characters of one message are indexed. */
const MAX_TEXT = 2 ** 21
const BATCH = { jobs: 500, characters: 500_000 }
const ROUND_MS = 1000
/** After a round of this many sessions, the next waits longer, so that a short turn is one write. */
const BUSY = { sessions: 50, ms: 2000 }
/** A replica that has seen no text checks this often for the jobs of one that has died. */
const IDLE_MS = 5000
const BACKFILL_SESSIONS = 100

interface Range {
  after: number
  until: number
}

function textIn({ type, data }: SessionEvent): string {
  if (type === 'inbox/added') return textOf(data.content)
  return type === 'assistant/message' ? data.text : ''
}

function jobsFor(event: SessionEvent, owner: string | undefined): Job[] | undefined {
  const { type, seq } = event
  if (type === 'session/renamed') return [{ kind: TITLE }]
  // A fork gets its own copy of the terms that it inherits, so it does not depend on its source.
  if (type === 'session/forked')
    return [{ kind: RANGE, payload: { after: 0, until: seq } }, { kind: TITLE }]
  const text = textIn(event)
  if (!text) return undefined
  return text.length <= SHORT_TEXT
    ? [{ kind: TEXT, due: NEVER_DUE, payload: { owner, text } }]
    : [{ kind: RANGE, payload: { after: seq - 1, until: seq } }]
}

export function keepIndexed(ctx: Context): void {
  const { persistence, jobs } = ctx
  const { db } = ctx.database

  /** Indexes the oldest short texts. `more` says whether some may be left. */
  async function indexBatch(): Promise<{ sessions: number; more: boolean }> {
    const { uids, more } = await db.transaction().execute(async (tx) => {
      const { rows } = await sql<{ uid: string; tenant: string; payload: string }>`
        delete from jobs where ctid = any(array(
          select ctid from (
            select ctid, sum(size) over (rows unbounded preceding) as total from (
              select ctid, octet_length(payload) as size from jobs where kind = ${sql.lit(TEXT)}
              order by id limit ${BATCH.jobs} for update skip locked) oldest) sized
          where total <= ${BATCH.characters}))
        returning session as uid, tenant, payload`.execute(tx)
      const entries = new Map<string, Entry & { terms: Set<string> }>()
      let size = 0
      for (const { uid, tenant, payload } of rows) {
        const { owner, text }: { owner?: string; text: string } = JSON.parse(payload)
        const earlier = entries.get(uid)?.terms
        const terms = termsIn(text)
        entries.set(uid, { uid, tenant, owner, terms: earlier ? earlier.union(terms) : terms })
        size += Buffer.byteLength(payload)
      }
      await addTerms(tx, [...entries.values()])
      const more = rows.length === BATCH.jobs || size > BATCH.characters / 2
      return { uids: [...entries.keys()], more }
    })
    if (uids.length > 0) await dropErased(db, uids)
    return { sessions: uids.length, more }
  }

  /** Indexes the first page of a range. Returns the rest of the range, if there is any. */
  async function indexPage(session: Indexed, range: Range): Promise<Range | undefined> {
    const { uid } = session
    const { json, next } = await persistence.read({ uid, id: '' }, { ...range, types: MESSAGES })
    const seen = new Set<string>()
    let terms: string[] = []
    for (const event of parseJson<SessionEvent[]>(json))
      for (const piece of piecesOf(textIn(event).slice(0, MAX_TEXT), SHORT_TEXT)) {
        for (const term of termsIn(piece)) if (seen.size < seen.add(term).size) terms.push(term)
        if (terms.length >= PART_TERMS) {
          await addTerms(db, [{ ...session, terms }])
          terms = []
        } else await yieldToOthers()
      }
    if (terms.length > 0) await addTerms(db, [{ ...session, terms }])
    await dropErased(db, [uid])
    return next === null ? undefined : { ...range, after: next }
  }

  async function indexRange(job: SessionJob<Range>): Promise<void> {
    const { info } = (await persistence.load(job.uid)) ?? {}
    const rest = info && (await indexPage(info, job.payload))
    if (rest)
      await jobs.finish(job, [{ kind: RANGE, tenant: job.tenant, uid: job.uid, payload: rest }])
  }

  /** A rename that commits meanwhile has a job too, which may finish first. So this checks again. */
  async function indexTitle({ uid }: SessionJob): Promise<void> {
    for (let indexed: string | undefined; ; ) {
      const record = await persistence.load(uid)
      if (!record) return dropErased(db, [uid])
      if (record.title === indexed) return
      await setTitle(db, { ...record.info, terms: termsIn(record.title) })
      indexed = record.title
    }
  }

  /** A long log gets a job of its own, so that it cannot hold up the sessions after it. */
  async function backfill(job: DueJob<string>): Promise<void> {
    const sessions = await db
      .selectFrom('sessions')
      .select(['uid', 'tenant', 'owner', 'head'])
      .where('uid', '<', job.payload)
      .orderBy('uid', 'desc')
      .limit(BACKFILL_SESSIONS)
      .execute()
    const next: NewJob[] = []
    for (const { uid, tenant, owner, head } of sessions) {
      const rest = await indexPage(
        { uid, tenant, owner: owner ?? undefined },
        { after: 0, until: head },
      )
      if (rest) next.push({ kind: RANGE, tenant, uid, payload: rest })
    }
    const last = sessions.at(-1)
    if (last) next.push({ kind: BACKFILL, tenant: job.tenant, payload: last.uid })
    await jobs.finish(job, next)
  }

  ctx.on('store/before-commit', (events, { owner, rerun }) => {
    if (rerun) return undefined
    let added: Job[] | undefined
    for (const event of events) {
      const more = jobsFor(event, owner)
      if (more) added = [...(added ?? []), ...more]
    }
    return added
  })

  let hasText = true
  let last = { at: 0, sessions: 0 }
  ctx.on('store/committed', ({ jobs }) => {
    hasText ||= jobs.some(({ kind }) => kind === TEXT)
  })
  runPeriodically(ctx, ROUND_MS, 'indexing messages', async () => {
    const busyMs = last.sessions >= BUSY.sessions ? BUSY.ms : 0
    if (Date.now() - last.at < (hasText ? busyMs : IDLE_MS)) return
    hasText = false
    last = { at: Date.now(), sessions: 0 }
    for (let more = true; more && !ctx.host.stopping.aborted; ) {
      const batch = await indexBatch()
      last.sessions += batch.sessions
      more = batch.more
    }
  })

  ctx.effect(() => jobs.handle(RANGE, indexRange, { total: 8, perTenant: 4 }))
  ctx.effect(() => jobs.handle(TITLE, indexTitle, { total: 40, perTenant: 20 }))
  ctx.effect(() => jobs.handle(BACKFILL, backfill))
}
