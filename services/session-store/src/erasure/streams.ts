import type { Bus } from '@drover/bus/bus'
import type { SessionEvent } from '@drover/contracts/events'
import type { BusReply } from '@drover/contracts/ingress'
import { STREAMS, subjects } from '@drover/contracts/subjects'
import { derivedId } from '@drover/plugin/agents'
import type { Persistence } from '@drover/plugin/persistence'
import type { JetStreamManager, StoredMsg } from '@nats-io/jetstream'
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
    const manager = await this.#bus.jetStream()
    await Promise.all([
      this.#events(manager.streams, erased),
      this.#replies(manager, erased),
      // Queued work carries events and arguments, and waits for as long as nobody takes it, even after a cancel.
      deleteWhere(manager.streams, STREAMS.work, subjects.allWork(erased.record.info), () => true),
    ])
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

  /** A caller that still waits is told that there will be no outcome. */
  async #replies(manager: JetStreamManager, { record: { info }, runs, unanswered }: Erased): Promise<void> {
    if (runs.length + unanswered.length === 0) return
    const purge = await purgerOf(manager.streams, STREAMS.replies)
    const isReused = (id: string): Promise<unknown> => this.#persistence.findReceipt(info.tenant, derivedId(`run ${id}`))
    const error = { code: 'SESSION_NOT_FOUND', message: 'the session of this run was deleted' }
    for (const id of unanswered) {
      if (await isReused(id)) continue
      const subject = subjects.reply(info.tenant, id)
      await purge(subject)
      await manager.jetstream().publish(subject, JSON.stringify({ status: 'rejected', id, error } satisfies BusReply))
    }
    const reused = await Promise.all(runs.map(isReused))
    for (const [index, id] of runs.entries()) if (!reused[index]) await purge(subjects.reply(info.tenant, id))
  }
}

type Streams = JetStreamManager['streams']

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
