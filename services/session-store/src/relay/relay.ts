import { setTimeout as sleep } from 'node:timers/promises'
import type { Context } from '@deepseek-ai/cordis'
import type { Bus } from '@drover/bus/bus'
import { hasCode } from '@drover/contracts/errors'
import type { SessionEvent } from '@drover/contracts/events'
import { parseJson } from '@drover/contracts/json'
import type { SessionRef } from '@drover/contracts/sessions'
import { STREAMS } from '@drover/contracts/subjects'
import { FairSemaphore } from '@drover/kernel/fair-semaphore'
import { runPeriodically } from '@drover/plugin'
import type { Commit, Persistence, SessionRecord, StreamMark } from '@drover/plugin/store'
import { requester } from '@drover/runtime/store-handler'
import { z } from 'zod'
import type {} from '../postgres/database.ts'
import { EventPublisher, type OutgoingEvent } from './publisher.ts'
import { reconcile } from './stream.ts'

/** How far one session's events have been relayed. */
interface Cursor extends SessionRef {
  head: number
  /**
   * The last seq that was sent, the last that the stream acknowledged, and the last that is saved
   * in PostgreSQL as acknowledged.
   */
  sent: number
  acked: number
  saved: number
  /** Its events are left off the stream, and count as acknowledged. */
  isOmitted: boolean
  catchingUp: boolean
  /** Its last catch-up failed, and that has been logged. */
  failing?: boolean
  /** The cursor is dropped from memory after this many idle rounds. */
  roundsToKeep: number
}

/** Past this, events wait in PostgreSQL instead of in memory. */
const MAX_WAITING_BYTES = 32 * 1024 * 1024
/** Events are collected for this long. A batch costs the bus far less than single events do. */
const BATCH_MS = 10
const ROUND_MS = 250
const ROUNDS_PER_CHECK = 4
/**
 * A running session keeps its cursor through a slow step, so that its next commit needs no read.
 */
const RUNNING_ROUNDS = 60_000 / ROUND_MS
/** A session that is still behind this long after its last write was abandoned by its store. */
const ABANDONED_MS = 1000
/** How often a running session's cursor is saved. That must be well within `ABANDONED_MS`. */
const ROUNDS_PER_SAVE = 3
const CATCH_UPS = 4

/**
 * Copies committed events to the event stream: at least once, and in order within a session. New
 * commits are published from memory. If a commit does not directly follow its session's cursor, the
 * missing events are read back from PostgreSQL. A fork's inherited events are not sent again.
 */
export class Relay {
  readonly #bus: Bus
  readonly #persistence: Persistence
  readonly #publisher: EventPublisher
  readonly #relaysReruns: boolean
  /** Bounds the pages that are in memory at once. */
  readonly #reads = new FairSemaphore(CATCH_UPS)
  /**
   * Unset while the stream may have lost events. Nothing is sent then, because it would arrive
   * before the lost events are sent again.
   */
  #mark: StreamMark | undefined
  #markedAt = 0
  #resets = 0
  #rounds = 0
  #cursors = new Map<string, Cursor>()
  /**
   * The next batch. `previous` is the seq that was sent before each event, because a fork's seqs
   * have a gap.
   */
  #waiting: (OutgoingEvent<Cursor> & { previous: number })[] = []
  #waitingBytes = 0
  #sending: Promise<void> | undefined

  constructor(bus: Bus, persistence: Persistence, publisher: EventPublisher, reruns = false) {
    this.#bus = bus
    this.#persistence = persistence
    this.#publisher = publisher
    this.#relaysReruns = reruns
  }

  /** Relays a commit's events. Returns false if they must wait for the next round. */
  committed({ session, before, after, rows, time }: Commit): boolean {
    if (rows.length === 0) return true
    const known = this.#cursors.get(after.info.uid)
    const cursor = known ?? this.#open(after)
    cursor.head = Math.max(cursor.head, after.ledger.head)
    cursor.roundsToKeep = after.ledger.wake === 'pending' ? RUNNING_ROUNDS : 0
    if (cursor.isOmitted) cursor.sent = cursor.acked = cursor.head
    if (!this.#mark) return false
    if (cursor.isOmitted) return true
    // A record that was read before the last check of the stream may count events as relayed that
    // the stream has lost.
    const isStale = !known && after.relayed > 0 && session.readAt < this.#markedAt
    if (isStale || cursor.sent !== before.ledger.head || this.#waitingBytes > MAX_WAITING_BYTES)
      void this.#catchUp(cursor)
    else this.#send(rows.map(({ seq, type, data }) => ({ session: cursor, seq, type, time, data })))
    return true
  }

  /**
   * Drops all state in memory. Relaying resumes from PostgreSQL once the stream has been checked.
   */
  readonly reset = (): void => {
    this.#resets++
    this.#mark = undefined
    this.#cursors = new Map()
    this.#waiting = []
    this.#waitingBytes = 0
  }

  /**
   * Saves the cursors, and catches up sessions that are behind. Returns true if there may be more.
   */
  async round(): Promise<boolean> {
    if (!this.#mark || ++this.#rounds % ROUNDS_PER_CHECK === 0) await this.#check()
    if (!this.#mark) return false
    await this.#save({ running: this.#rounds % ROUNDS_PER_SAVE === 0 })
    const unrelayed = await this.#persistence.unrelayed(ABANDONED_MS)
    if (unrelayed.length > 0) {
      // A replay may have rewound these sessions and begun a new epoch. Under the old epoch they
      // would be sent twice.
      const mark = this.#mark
      await this.#check()
      if (this.#mark !== mark) return true
    }
    const behind = unrelayed.filter(({ info }) => {
      const cursor = this.#cursors.get(info.uid)
      // Each session goes to one replica. Otherwise every replica would publish all of them.
      const consumer =
        this.#bus.replicas('session-store').pick(`${info.tenant}/${info.id}`) ?? this.#bus.address
      return consumer === this.#bus.address && (!cursor || cursor.saved >= cursor.head)
    })
    // A session with nothing to send must still be saved once more, to be marked as relayed.
    for (const record of behind)
      this.#open(record).saved = Math.min(record.relayed, record.ledger.head - 1)
    const lagging = [...this.#cursors.values()].filter(({ sent, head }) => sent < head).values()
    await Promise.all(
      Array.from({ length: CATCH_UPS }, async () => {
        for (const cursor of lagging) await this.#catchUp(cursor)
      }),
    )
    if (behind.length === 0) return false
    await sleep(2 * BATCH_MS)
    return true
  }

  async finish(): Promise<void> {
    await Promise.race([this.#sending, sleep(1000, undefined, { ref: false })])
    await this.#save({ running: true })
  }

  async #check(): Promise<void> {
    const resets = this.#resets
    const mark = await reconcile(this.#bus, this.#persistence, this.reset)
    if (!mark || (this.#mark && this.#mark.epoch !== mark.epoch)) this.reset()
    else if (resets === this.#resets && !this.#mark)
      [this.#mark, this.#markedAt] = [mark, performance.now()]
  }

  /**
   * Saves cursors. Most rounds skip running sessions: their cursors are soon outdated, and saving
   * one costs as much as a commit.
   */
  async #save({ running }: { running: boolean }): Promise<void> {
    const cursors = this.#cursors
    const advances: { uid: string; from: number; to: number }[] = []
    for (const [uid, cursor] of cursors) {
      if (cursor.acked > cursor.saved && (running || cursor.roundsToKeep <= 0))
        advances.push({ uid, from: cursor.saved, to: cursor.acked })
      else if (cursor.saved >= cursor.head && cursor.roundsToKeep-- <= 0) cursors.delete(uid)
    }
    if (advances.length === 0 || !this.#mark) return
    const stored = await this.#persistence.markRelayed(advances, this.#mark)
    const missed = advances.flatMap(({ uid }) => (stored.has(uid) ? [] : uid))
    const existing = missed.length > 0 ? await this.#persistence.heads(missed) : {}
    for (const { uid, to } of advances) {
      const cursor = cursors.get(uid)
      const relayed = stored.get(uid)
      // Drop the cursor of a session that was rewound or deleted meanwhile.
      if (relayed === undefined ? !(uid in existing) : relayed < to) cursors.delete(uid)
      else if (cursor && relayed !== undefined && cursor.acked >= to)
        cursor.saved = Math.max(cursor.saved, to)
    }
  }

  #open({ info: { tenant, id, uid, rerun }, ledger: { head }, relayed }: SessionRecord): Cursor {
    const isOmitted = rerun !== undefined && !this.#relaysReruns
    const cursor = {
      tenant,
      id,
      uid,
      head,
      sent: isOmitted ? head : relayed,
      acked: isOmitted ? head : relayed,
      saved: relayed,
      isOmitted,
      catchingUp: false,
      roundsToKeep: 0,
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
      // Load the record, because the journal's cached one does not track the saved cursor.
      const { saved, head } = cursor
      const stored = await this.#persistence.load(cursor.uid)
      if (!current()) return
      if (!stored) return void this.#cursors.delete(cursor.uid)
      // A replay moves the cursor back, and a failover to a replica that was behind moves the log's
      // end back.
      if (stored.relayed < saved || stored.ledger.head < head)
        return await this.#catchUp(this.#open(stored))
      if (stored.relayed > cursor.sent) cursor.sent = cursor.acked = cursor.saved = stored.relayed
      // The read does not use the tenant's share of connections. Otherwise that tenant's slow reads
      // would tie up the relay's few slots.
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
      await sleep(BATCH_MS)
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
        this.reset()
        await sleep(ROUND_MS)
      }
    }
    this.#sending = undefined
  }
}

export const inject = ['bus', 'persistence']

export const Config = z.strictObject({
  reruns: z.boolean().default(false).describe('Also copies the events of reruns to the stream'),
})

export function apply(ctx: Context, { reruns }: z.infer<typeof Config>): void {
  const { connection } = ctx.bus
  const publisher = new EventPublisher(connection, 'relay')
  const relay = new Relay(ctx.bus, ctx.persistence, publisher, reruns)
  const rounds = runPeriodically(ctx, ROUND_MS, 'relaying events', async () => {
    if (await relay.round()) rounds.runNow()
  })
  ctx.bus.replicas('session-store')
  ctx.effect(() => publisher.close)
  ctx.effect(() => connection.onInterruption(relay.reset))
  ctx.effect(() =>
    connection.subscribe(`$JS.EVENT.ADVISORY.STREAM.DELETED.${STREAMS.events}`, relay.reset),
  )
  // After a failover, a seq that has been sent may stand for another event.
  ctx.on('database/interrupted', relay.reset)
  ctx.on('store/committed', (commit) => void (relay.committed(commit) || rounds.runNow()))
  ctx.on('service/drain', () => relay.finish())
}
