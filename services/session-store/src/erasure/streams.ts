import type { Bus } from '@drover/bus/bus'
import type { SessionEvent } from '@drover/contracts/events'
import { queues, STREAMS, subjects } from '@drover/contracts/subjects'
import { derivedId } from '@drover/plugin/agents'
import type { Persistence } from '@drover/plugin/persistence'
import type { JetStreamManager, StoredMsg } from '@nats-io/jetstream'
import { awaitsLoop, isUnheld } from '../log/ledger.ts'
import type { Erased } from './rows.ts'

/** Takes a deleted session's messages off the streams. Its name, and those of its runs, may be in use again by now. */
export class StreamEraser {
  readonly #bus: Bus
  readonly #persistence: Persistence

  constructor(bus: Bus, persistence: Persistence) {
    this.#bus = bus
    this.#persistence = persistence
  }

  async erase(erased: Erased): Promise<void> {
    const { streams } = await this.#bus.jetStream()
    await Promise.all([this.#events(streams, erased), this.#replies(streams, erased), this.#work(streams, erased)])
  }

  async #events(streams: Streams, { record: { info } }: Erased): Promise<void> {
    const subject = subjects.event(info, '>')
    const purge = await purgerOf(streams, STREAMS.events)
    const namesake = await this.#persistence.find(info)
    if (!namesake) return purge(subject)
    await deleteWhere(streams, STREAMS.events, subject, async (message) => {
      const { seq, time } = message.json<SessionEvent>()
      if (time >= namesake.summary.createdAt) return false
      // A fork or an import has events that are older than itself.
      const { json } = await this.#persistence.read(namesake.info, { after: seq - 1, until: seq })
      return JSON.parse(json)[0]?.time !== time
    })
  }

  async #replies(streams: Streams, { record: { info }, runs }: Erased): Promise<void> {
    if (runs.length === 0) return
    const purge = await purgerOf(streams, STREAMS.replies)
    const reused = await Promise.all(runs.map((id) => this.#persistence.findReceipt(info.tenant, derivedId(`run ${id}`))))
    for (const [index, id] of runs.entries()) if (!reused[index]) await purge(subjects.reply(info.tenant, id))
  }

  /** Queued work carries events and arguments, and waits for as long as nobody takes it. */
  async #work(streams: Streams, { record: { info, lane, ledger } }: Erased): Promise<void> {
    const waiting = ledger.calls.filter((call) => isUnheld({ ...call, cancelled: undefined }))
    const queued = [...waiting.map(({ pool }) => queues.tools(lane, pool)), ...(awaitsLoop(ledger) ? [queues.wake(lane)] : [])]
    for (const subject of new Set(queued.map((queue) => queue.subject)))
      await deleteWhere(streams, STREAMS.work, subject, (message) => message.json<Work>().session.uid === info.uid)
  }
}

type Streams = JetStreamManager['streams']
type Work = { session: { uid: string } }

/** Purges only what the stream holds now, so that a name found free afterwards cannot lose a later message. */
async function purgerOf(streams: Streams, stream: string): Promise<(filter: string) => Promise<void>> {
  const { last_seq } = (await streams.info(stream)).state
  return async (filter) => {
    if (last_seq > 0) await streams.purge(stream, { filter, seq: last_seq + 1 })
  }
}

async function deleteWhere(
  streams: Streams,
  stream: string,
  subject: string,
  doomed: (message: StoredMsg) => boolean | Promise<boolean>,
): Promise<void> {
  const { last_seq } = (await streams.info(stream)).state
  for (let seq = 1; seq <= last_seq; ) {
    // The server takes `next_by_subj` here too, though the client's types name it only for direct gets.
    const message = await streams.getMessage(stream, { seq, next_by_subj: subject } as { seq: number })
    if (!message) return
    if (await doomed(message)) await streams.deleteMessage(stream, message.seq, false)
    seq = message.seq + 1
  }
}
