import { setTimeout as sleep } from 'node:timers/promises'
import type { Context } from '@deepseek-ai/cordis'
import type { Bus } from '@drover/bus/bus'
import { hasCode } from '@drover/contracts/errors'
import type { SessionEvent } from '@drover/contracts/events'
import { parseJson } from '@drover/contracts/json'
import type { SessionRef } from '@drover/contracts/sessions'
import { STREAMS } from '@drover/contracts/subjects'
import { FairSemaphore } from '@drover/kernel/fair-semaphore'
import type { Persistence, SessionRecord, StreamMark } from '@drover/plugin/persistence'
import { runPeriodically } from '@drover/runtime/serve'
import { requester } from '@drover/runtime/store-handler'
import type { Commit } from '../log/journal.ts'
import type {} from '../postgres/database.ts'
import { EventPublisher, type OutgoingEvent } from './publisher.ts'
import { reconcile } from './stream.ts'

/** How far one session's events have come. */
interface Cursor extends SessionRef {
  head: number
  /** The last seq that is on its way, that the stream has acknowledged, and that PostgreSQL knows to be so. */
  sent: number
  acked: number
  saved: number
  catchingUp: boolean
  /** Its last catch-up failed, and that has been logged. */
  failing?: boolean
  /** It is forgotten after this many rounds with nothing to do. */
  patience: number
}

/** Past this, events wait in PostgreSQL instead of in memory. */
const MAX_WAITING_BYTES = 32 * 1024 * 1024
/** Events wait this long for company: a batch costs the bus far less than its events would one by one. */
const GATHER_MS = 10
const ROUND_MS = 250
const ROUNDS_PER_CHECK = 4
/** A running session keeps its cursor through a slow step, so that its next commit needs no read. */
const RUNNING_ROUNDS = 60_000 / ROUND_MS
/** A session that has had no write for this long, and is still behind, was left by its store. */
const ABANDONED_MS = 1000
/** For running sessions, and well within that time. */
const ROUNDS_PER_SAVE = 3
const CATCH_UPS = 4

/**
 * Copies committed events to the event stream: at least once, and in order within a session. Fresh commits go
 * straight out. Whatever does not follow on from its session's cursor is read back from PostgreSQL.
 * A fork's inherited events are not sent again.
 */
export class Relay {
  readonly #bus: Bus
  readonly #persistence: Persistence
  readonly #publisher: EventPublisher
  /** Bounds the pages that are in memory at once. */
  readonly #reads = new FairSemaphore(CATCH_UPS)
  /** Unset while the stream may have lost something. Nothing is sent then, or it would come before what was lost. */
  #mark: StreamMark | undefined
  #markedAt = 0
  #doubts = 0
  #rounds = 0
  #cursors = new Map<string, Cursor>()
  /** `previous` is the seq that was sent before each, since a fork's have a gap. */
  #waiting: (OutgoingEvent<Cursor> & { previous: number })[] = []
  #waitingBytes = 0
  #sending: Promise<void> | undefined

  constructor(bus: Bus, persistence: Persistence, publisher: EventPublisher) {
    this.#bus = bus
    this.#persistence = persistence
    this.#publisher = publisher
  }

  /** False if the events must wait for a round. */
  committed({ entry, before, after, rows, time }: Commit): boolean {
    if (rows.length === 0) return true
    const known = this.#cursors.get(after.info.uid)
    const cursor = known ?? this.#open(after)
    cursor.head = Math.max(cursor.head, after.ledger.head)
    cursor.patience = after.ledger.wake === 'pending' ? RUNNING_ROUNDS : 0
    if (!this.#mark) return false
    // A record that was read before the stream was last checked may say that it has events which it has since lost.
    const isStale = !known && after.relayed > 0 && entry.readAt < this.#markedAt
    if (isStale || cursor.sent !== before.ledger.head || this.#waitingBytes > MAX_WAITING_BYTES)
      void this.#catchUp(cursor)
    else this.#send(rows.map(({ seq, type, data }) => ({ session: cursor, seq, type, time, data })))
    return true
  }

  /** Starts over from what PostgreSQL has, once the stream has been checked against that. */
  readonly doubt = (): void => {
    this.#doubts++
    this.#mark = undefined
    this.#cursors = new Map()
    this.#waiting = []
    this.#waitingBytes = 0
  }

  /** Stores the cursors, and takes up sessions that are behind. True if there may be more of those. */
  async round(): Promise<boolean> {
    if (!this.#mark || ++this.#rounds % ROUNDS_PER_CHECK === 0) await this.#check()
    if (!this.#mark) return false
    await this.#save({ running: this.#rounds % ROUNDS_PER_SAVE === 0 })
    const unrelayed = await this.#persistence.unrelayed(ABANDONED_MS)
    if (unrelayed.length > 0) {
      // A replay may be what put them behind. Under the epoch that it ended, they would be sent and then sent again.
      const mark = this.#mark
      await this.#check()
      if (this.#mark !== mark) return true
    }
    const behind = unrelayed.filter(({ info }) => {
      const cursor = this.#cursors.get(info.uid)
      // Replicas share these out, or each would publish them all.
      const consumer =
        this.#bus.replicas('session-store').pick(`${info.tenant}/${info.id}`) ?? this.#bus.address
      return consumer === this.#bus.address && (!cursor || cursor.saved >= cursor.head)
    })
    // Even one with nothing to send must be stored once more, to count as relayed.
    for (const record of behind)
      this.#open(record).saved = Math.min(record.relayed, record.ledger.head - 1)
    const lagging = [...this.#cursors.values()].filter(({ sent, head }) => sent < head).values()
    await Promise.all(
      Array.from({ length: CATCH_UPS }, async () => {
        for (const cursor of lagging) await this.#catchUp(cursor)
      }),
    )
    if (behind.length === 0) return false
    await sleep(2 * GATHER_MS)
    return true
  }

  async finish(): Promise<void> {
    await Promise.race([this.#sending, sleep(1000, undefined, { ref: false })])
    await this.#save({ running: true })
  }

  async #check(): Promise<void> {
    const doubts = this.#doubts
    const mark = await reconcile(this.#bus, this.#persistence, this.doubt)
    if (!mark || (this.#mark && this.#mark.epoch !== mark.epoch)) this.doubt()
    else if (doubts === this.#doubts && !this.#mark)
      [this.#mark, this.#markedAt] = [mark, performance.now()]
  }

  /** A running session's cursor is soon outdated, and storing it costs as much as a commit, so most rounds leave it. */
  async #save({ running }: { running: boolean }): Promise<void> {
    const cursors = this.#cursors
    const advances: { uid: string; from: number; to: number }[] = []
    for (const [uid, cursor] of cursors) {
      if (cursor.acked > cursor.saved && (running || cursor.patience <= 0))
        advances.push({ uid, from: cursor.saved, to: cursor.acked })
      else if (cursor.saved >= cursor.head && cursor.patience-- <= 0) cursors.delete(uid)
    }
    if (advances.length === 0 || !this.#mark) return
    const stored = await this.#persistence.markRelayed(advances, this.#mark)
    const missed = advances.flatMap(({ uid }) => (stored.has(uid) ? [] : uid))
    const existing = missed.length > 0 ? await this.#persistence.heads(missed) : {}
    for (const { uid, to } of advances) {
      const cursor = cursors.get(uid)
      const relayed = stored.get(uid)
      // A session that was rewound meanwhile, or deleted, has no use for its cursor.
      if (relayed === undefined ? !(uid in existing) : relayed < to) cursors.delete(uid)
      else if (cursor && relayed !== undefined && cursor.acked >= to)
        cursor.saved = Math.max(cursor.saved, to)
    }
  }

  #open({ info: { tenant, id, uid }, ledger: { head }, relayed }: SessionRecord): Cursor {
    const cursor = {
      tenant,
      id,
      uid,
      head,
      sent: relayed,
      acked: relayed,
      saved: relayed,
      catchingUp: false,
      patience: 0,
    }
    this.#cursors.set(uid, cursor)
    return cursor
  }

  async #catchUp(cursor: Cursor): Promise<void> {
    const current = (): boolean =>
      this.#mark !== undefined && this.#cursors.get(cursor.uid) === cursor
    if (cursor.catchingUp || !current()) return
    cursor.catchingUp = true
    try {
      // The record that the journal has in memory does not follow the stored cursor.
      const { saved, head } = cursor
      const stored = await this.#persistence.load(cursor.uid)
      if (!current()) return
      if (!stored) return void this.#cursors.delete(cursor.uid)
      // A replay moves the cursor back, and a failover to a replica that was behind moves the log's end back.
      if (stored.relayed < saved || stored.ledger.head < head)
        return await this.#catchUp(this.#open(stored))
      if (stored.relayed > cursor.sent) cursor.sent = cursor.acked = cursor.saved = stored.relayed
      // Off its tenant's share of the connections, whose slow reads would keep the relay's few turns from others.
      await this.#reads.run(cursor.tenant, () =>
        requester.exit(() => this.#readBack(cursor, current)),
      )
      cursor.failing = false
    } catch (err) {
      // The next round tries again. An outage has been logged where it was found.
      if (!hasCode(err, 'UNAVAILABLE') && !cursor.failing)
        this.#bus.connection.log.error(
          { err, tenant: cursor.tenant, session: cursor.id },
          "a session's events could not be relayed",
        )
      cursor.failing ||= !hasCode(err, 'UNAVAILABLE')
    } finally {
      cursor.catchingUp = false
    }
  }

  async #readBack(cursor: Cursor, current: () => boolean): Promise<void> {
    while (cursor.sent < cursor.head && this.#waitingBytes <= MAX_WAITING_BYTES && current()) {
      const events = parseJson<SessionEvent[]>(
        (await this.#persistence.read(cursor, { after: cursor.sent, own: true })).json,
      )
      if (events.length === 0 || !current()) return
      this.#send(
        events
          .filter(({ seq }) => seq > cursor.sent)
          .map(({ seq, type, time, data }) => ({
            session: cursor,
            seq,
            type,
            time,
            data: JSON.stringify(data),
          })),
      )
    }
  }

  #send(events: OutgoingEvent<Cursor>[]): void {
    for (const event of events) {
      this.#waiting.push(Object.assign(event, { previous: event.session.sent }))
      this.#waitingBytes += event.data.length + 200
      event.session.sent = event.seq
    }
    if (events.length > 0) this.#sending ??= this.#publish()
  }

  async #publish(): Promise<void> {
    while (this.#waiting.length > 0) {
      await sleep(GATHER_MS)
      const [batch, mark] = [this.#waiting, this.#mark]
      this.#waiting = []
      this.#waitingBytes = 0
      if (!mark || batch.length === 0) continue
      const last = await this.#publisher.publish(batch)
      if (mark !== this.#mark) continue
      if (last > mark.seq) {
        mark.seq = last
        for (const { session, seq, previous } of batch)
          if (previous === session.acked) session.acked = seq
      } else {
        this.doubt()
        await sleep(ROUND_MS)
      }
    }
    this.#sending = undefined
  }
}

export const inject = ['bus', 'persistence']

export function apply(ctx: Context): void {
  const { connection } = ctx.bus
  const publisher = new EventPublisher(connection, 'relay')
  const relay = new Relay(ctx.bus, ctx.persistence, publisher)
  const rounds = runPeriodically(ctx, ROUND_MS, 'the relay of events', async () => {
    if (await relay.round()) rounds.kick()
  })
  ctx.bus.replicas('session-store')
  ctx.effect(() => publisher.close)
  ctx.effect(() => connection.onInterruption(relay.doubt))
  ctx.effect(() =>
    connection.subscribe(`$JS.EVENT.ADVISORY.STREAM.DELETED.${STREAMS.events}`, relay.doubt),
  )
  // After a failover, a seq that has been sent may stand for another event.
  ctx.on('database/interrupted', relay.doubt)
  ctx.on('store/committed', (commit) => void (relay.committed(commit) || rounds.kick()))
  ctx.on('service/drain', () => relay.finish())
}
