import { setTimeout as sleep } from 'node:timers/promises'
import type { Context } from '@deepseek-ai/cordis'
import type { SessionEvent } from '@drover/contracts/events'
import type { SessionRef } from '@drover/contracts/sessions'
import type { Persistence, SessionRecord } from '@drover/plugin/persistence'
import { chore } from '@drover/plugin/serve'
import type { Commit } from '../log/journal.ts'
import { EventPublisher, type OutgoingEvent } from './publisher.ts'

/** How far one session's events have come. */
interface Cursor {
  session: SessionRef
  head: number
  /** The last seq that is on its way, that the stream has acknowledged, and that PostgreSQL knows to be so. */
  sent: number
  acked: number
  saved: number
  catchingUp: boolean
}

/** Past this, events wait in PostgreSQL instead of in memory. */
const MAX_WAITING_BYTES = 32 * 1024 * 1024
/** Events wait this long for company: a batch costs the bus far less than its events would one by one. */
const GATHER_MS = 10
const ROUND_MS = 250
/** A session that has had no write for this long, and is still behind, was left by its store. */
const ABANDONED_MS = 1000

/**
 * Copies committed events to the event stream: at least once, and in order within a session. Fresh commits go
 * straight out. Whatever does not follow on from its session's cursor is read back from PostgreSQL.
 */
export class Relay {
  readonly #persistence: Persistence
  readonly #publisher: EventPublisher
  #cursors = new Map<string, Cursor>()
  #waiting: OutgoingEvent[] = []
  #waitingBytes = 0
  #sending: Promise<void> | undefined

  constructor(persistence: Persistence, publisher: EventPublisher) {
    this.#persistence = persistence
    this.#publisher = publisher
  }

  committed({ before, after, rows, time }: Commit): void {
    if (rows.length === 0) return
    const cursor = this.#cursor(after)
    if (cursor.sent !== before.ledger.head || this.#waitingBytes > MAX_WAITING_BYTES) return void this.#catchUp(cursor)
    this.#send(
      cursor,
      rows.map(({ seq, type, data }) => ({ session: cursor.session, seq, type, time, data })),
    )
  }

  /** Stores the cursors, and takes up sessions that are behind. True if there may be more of those. */
  async round(): Promise<boolean> {
    await this.save()
    const behind = (await this.#persistence.unrelayed(ABANDONED_MS)).filter(({ info }) => !this.#cursors.has(info.uid))
    for (const record of behind) this.#cursor(record).saved = -1
    const cursors = this.#cursors
    for (const cursor of cursors.values()) await this.#catchUp(cursor)
    await this.#sending
    return behind.length > 0 && cursors === this.#cursors
  }

  async save(): Promise<void> {
    const cursors = this.#cursors
    const unsaved = new Map<string, number>()
    for (const [uid, { acked, saved, head, catchingUp }] of cursors) {
      if (acked > saved) unsaved.set(uid, acked)
      else if (saved >= head && !catchingUp) cursors.delete(uid)
    }
    if (unsaved.size === 0) return
    const saved = new Set(await this.#persistence.markRelayed(unsaved))
    const missed = [...unsaved.keys()].filter((uid) => !saved.has(uid))
    const existing = missed.length > 0 ? await this.#persistence.heads(missed) : {}
    for (const [uid, seq] of unsaved) {
      const cursor = cursors.get(uid)
      if (cursor && saved.has(uid)) cursor.saved = seq
      else if (!(uid in existing)) cursors.delete(uid)
    }
  }

  async finish(): Promise<void> {
    await Promise.race([this.#sending, sleep(1000, undefined, { ref: false })])
    await this.save()
  }

  #cursor(record: SessionRecord): Cursor {
    const { info, ledger, relayed } = record
    const cursor = this.#cursors.get(info.uid) ?? {
      session: info,
      head: 0,
      sent: relayed,
      acked: relayed,
      saved: relayed,
      catchingUp: false,
    }
    cursor.head = Math.max(cursor.head, ledger.head)
    this.#cursors.set(info.uid, cursor)
    return cursor
  }

  async #catchUp(cursor: Cursor): Promise<void> {
    if (cursor.catchingUp || cursor.sent >= cursor.head) return
    cursor.catchingUp = true
    const { session } = cursor
    try {
      // The record that the journal has in memory does not follow the stored cursor.
      const stored = await this.#persistence.load(session.uid)
      if (!stored) return void this.#cursors.delete(session.uid)
      if (stored.relayed > cursor.sent) cursor.sent = cursor.acked = cursor.saved = stored.relayed
      while (cursor.sent < cursor.head && this.#waitingBytes <= MAX_WAITING_BYTES) {
        const events: SessionEvent[] = JSON.parse((await this.#persistence.read(session, { after: cursor.sent })).json)
        if (events.length === 0 || this.#cursors.get(session.uid) !== cursor) return
        this.#send(
          cursor,
          events
            .filter(({ seq }) => seq > cursor.sent)
            .map(({ seq, type, time, data }) => ({ session, seq, type, time, data: JSON.stringify(data) })),
        )
      }
    } catch {
      // PostgreSQL is away. The next round tries again.
    } finally {
      cursor.catchingUp = false
    }
  }

  #send(cursor: Cursor, events: OutgoingEvent[]): void {
    for (const event of events) {
      this.#waiting.push(event)
      this.#waitingBytes += event.data.length + 200
      cursor.sent = event.seq
    }
    this.#sending ??= this.#publish()
  }

  async #publish(): Promise<void> {
    while (this.#waiting.length > 0) {
      await sleep(GATHER_MS)
      const batch = this.#waiting
      this.#waiting = []
      this.#waitingBytes = 0
      if (await this.#publisher.publish(batch)) {
        for (const { session, seq } of batch) {
          const cursor = this.#cursors.get((session as SessionRef).uid)
          if (cursor) cursor.acked = Math.max(cursor.acked, seq)
        }
      } else {
        // Start over from the stored cursors: what waits would now leave a gap.
        await sleep(ROUND_MS)
        this.#cursors = new Map()
        this.#waiting = []
        this.#waitingBytes = 0
      }
    }
    this.#sending = undefined
  }
}

export const inject = ['bus', 'persistence']

export function apply(ctx: Context): void {
  const publisher = new EventPublisher(ctx.bus.connection, 'relay')
  const relay = new Relay(ctx.persistence, publisher)
  ctx.effect(() => publisher.close)
  ctx.on('store/committed', (commit) => relay.committed(commit))
  ctx.on('service/drain', () => relay.finish())
  const rounds = chore(ctx, ROUND_MS, 'the relay of events', async () => {
    if (await relay.round()) rounds.kick()
  })
}
