import type { Connection } from '@drover/bus/connection'
import type { SessionName } from '@drover/contracts/sessions'
import { subjects } from '@drover/contracts/subjects'

const ACK_TIMEOUT_MS = 3000
/** An ack starts `{"stream"`, and a refusal `{"error"`. */
const ACK_MARK = 's'.charCodeAt(0)

export interface OutgoingEvent<Session extends SessionName = SessionName> {
  session: Session
  seq: number
  type: string
  time: string
  /** JSON. */
  data: string
}

/**
 * Publishes events to their stream a batch at a time, counting the acks instead of keeping a
 * promise for each.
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
      if (message.data[2] !== ACK_MARK) batch?.done(0)
      else if (batch && --batch.left === 0) batch.done(message.json<{ seq: number }>().seq)
    })
  }

  /**
   * Resolves with the stream's sequence of the last one, or 0 unless it stored them all. An event
   * too large for the bus goes out without `data`, and with a `ref` to read it by.
   */
  publish(events: readonly OutgoingEvent[]): Promise<number> {
    const options = { reply: `${this.#inbox}.${++this.#batches}` }
    const { maxPayload } = this.#connection
    // One server stores a connection's messages in order, so the acks of the first and the last
    // speak for those between. A cluster may lose any of them to a change of leader.
    const ends = this.#connection.nc.info?.cluster ? undefined : new Set([events[0], events.at(-1)])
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
        ends?.has(event) === false ? undefined : options,
      )
    }
    return new Promise((resolve) => {
      const done = (last: number): void => {
        clearTimeout(timer)
        this.#open.delete(options.reply)
        resolve(last)
      }
      const timer = setTimeout(done, ACK_TIMEOUT_MS, 0)
      this.#open.set(options.reply, { left: ends?.size ?? events.length, done })
    })
  }
}
