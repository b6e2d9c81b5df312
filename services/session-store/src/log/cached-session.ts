import type { EventType, SessionEvent } from '@drover/contracts/events'
import { parseJson } from '@drover/contracts/json'
import type { LoadedSession, Persistence, SessionRecord } from '@drover/plugin/store'

/**
 * A session's record as this replica last saw it. It may be stale. A write detects that by its
 * version, and the journal reloads the record before it refuses a write.
 */
export class CachedSession implements LoadedSession {
  record: SessionRecord
  readonly readAt: number
  /** A cache of the events that the ledger refers to, so that a dispatch seldom needs a read. */
  readonly #events = new Map<number, SessionEvent>()
  readonly #persistence: Persistence

  constructor(persistence: Persistence, record: SessionRecord, readAt = performance.now()) {
    this.readAt = readAt
    this.#persistence = persistence
    this.record = record
  }

  /** Applies a commit: its resulting record, and the events that it appended. */
  advance(record: SessionRecord, events: readonly SessionEvent[]): void {
    this.record = record
    const { turn, reply, calls } = record.ledger
    const isReferenced = (seq: number): boolean =>
      seq === turn ||
      seq === reply ||
      calls.some((call) => call.seq === seq || call.resume.includes(seq))
    for (const seq of this.#events.keys()) if (!isReferenced(seq)) this.#events.delete(seq)
    for (const event of events) if (isReferenced(event.seq)) this.#events.set(event.seq, event)
  }

  /** Takes over the events that an earlier copy has read, if its log is the same. */
  reuseEvents(earlier: CachedSession): void {
    const [own, other] = [this.record.ledger, earlier.record.ledger]
    if (own.head !== other.head || own.checksum !== other.checksum) return
    for (const [seq, event] of earlier.#events) this.#events.set(seq, event)
  }

  async eventAt<Type extends EventType>(seq: number): Promise<SessionEvent<Type>> {
    let event = this.#events.get(seq)
    if (!event) {
      const { json } = await this.#persistence.read(this.record.info, {
        after: seq - 1,
        until: seq,
      })
      event = parseJson<SessionEvent[]>(json)[0]
      if (!event) throw new Error(`session ${this.record.info.id} has no event ${seq}`)
      this.#events.set(seq, event)
    }
    return event as SessionEvent<Type>
  }
}
