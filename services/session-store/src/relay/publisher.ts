import type { Connection } from '@drover/bus/connection'
import type { SessionName } from '@drover/contracts/sessions'
import { subjects } from '@drover/contracts/subjects'
import type { PubAck } from '@nats-io/jetstream'

const ACK_TIMEOUT_MS = 3000

export interface OutgoingEvent<Session extends SessionName = SessionName> {
  session: Session
  seq: number
  type: string
  time: string
  /** JSON. */
  data: string
}

/**
 * Publishes events to their stream a batch at a time, and counts the acks.
 *
 * It does not use `jetstream().publish()`, which keeps a promise and a timer for each event. That
 * measured about 70 µs more CPU for a step's five events, which is a tenth of what the whole step
 * costs.
 */
export class EventPublisher {
  readonly #connection: Connection
  readonly #inbox: string
  readonly close: () => void
  #batches = 0
  readonly #open = new Map<string, { left: number; done(last: number): void }>()

  constructor(connection: Connection, name: string) {
    this.#connection = connection
    this.#inbox = `${subjects.inbox(connection.address)}.${name}`
    this.close = connection.subscribe(`${this.#inbox}.*`, (message) => {
      const batch = this.#open.get(message.subject)
      if (!batch) return
      // The reply is empty if there is no stream, and has an `error` if the stream refused the
      // event.
      const ack = message.data.length > 0 ? message.json<PubAck & { error?: unknown }>() : undefined
      if (!ack || ack.error) batch.done(0)
      else if (--batch.left === 0) batch.done(ack.seq)
    })
  }

  /**
   * Resolves with the stream's sequence of the last event, or with 0 if any was not stored. An
   * event that is too large for the bus is sent without `data`, and with a `ref` to read it from.
   */
  publish(events: readonly OutgoingEvent[]): Promise<number> {
    const options = { reply: `${this.#inbox}.${++this.#batches}` }
    const { maxPayload } = this.#connection
    // A single server stores a connection's messages in order, so it is enough to ask for acks of
    // the first and the last. A cluster may lose any of them in a change of leader.
    const acked = this.#connection.hasLocalStreams ? new Set([events[0], events.at(-1)]) : undefined
    for (const event of events) {
      const { session, seq, type, time, data } = event
      const envelope = `{"session":"${session.id}","seq":${seq},"type":"${type}","time":"${time}"`
      const whole =
        data.length < maxPayload ? Buffer.from(`${envelope},"data":${data}}`) : undefined
      const fits = whole && whole.length <= maxPayload
      this.#connection.publish(
        subjects.event(session, type),
        fits
          ? whole
          : `${envelope},"ref":"/v1/sessions/${session.id}/events?after=${seq - 1}&limit=1"}`,
        acked?.has(event) === false ? undefined : options,
      )
    }
    return new Promise((resolve) => {
      const done = (last: number): void => {
        clearTimeout(timer)
        this.#open.delete(options.reply)
        resolve(last)
      }
      const timer = setTimeout(done, ACK_TIMEOUT_MS, 0)
      this.#open.set(options.reply, { left: acked?.size ?? events.length, done })
    })
  }
}
