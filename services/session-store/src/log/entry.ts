import type { EventType, SessionEvent } from '@drover/contracts/events'
import { parseJson } from '@drover/contracts/json'
import type { Persistence, SessionRecord } from '@drover/plugin/persistence'

/** A session as this replica last saw it. It may be stale: a write finds that out, and a refusal is checked first. */
export class Entry {
  record: SessionRecord
  /** The record was read no earlier than this, by `performance.now()`. */
  readonly readAt: number
  /** The events that the ledger points to, so that a dispatch seldom needs a read. */
  readonly #known = new Map<number, SessionEvent>()
  readonly #persistence: Persistence

  constructor(persistence: Persistence, record: SessionRecord, readAt = performance.now()) {
    this.readAt = readAt
    this.#persistence = persistence
    this.record = record
  }

  advance(record: SessionRecord, events: readonly SessionEvent[]): void {
    this.record = record
    const { turn, reply, calls } = record.ledger
    const matters = (seq: number): boolean =>
      seq === turn ||
      seq === reply ||
      calls.some((call) => call.seq === seq || call.resume.includes(seq))
    for (const seq of this.#known.keys()) if (!matters(seq)) this.#known.delete(seq)
    for (const event of events) if (matters(event.seq)) this.#known.set(event.seq, event)
  }

  async eventAt<Type extends EventType>(seq: number): Promise<SessionEvent<Type>> {
    let event = this.#known.get(seq)
    if (!event) {
      const { json } = await this.#persistence.read(this.record.info, {
        after: seq - 1,
        until: seq,
      })
      event = parseJson<SessionEvent[]>(json)[0]
      if (!event) throw new Error(`session ${this.record.info.id} has no event ${seq}`)
      this.#known.set(seq, event)
    }
    return event as SessionEvent<Type>
  }
}
