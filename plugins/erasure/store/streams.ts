import type { Bus } from '@drover/bus/bus'
import type { SessionEvent } from '@drover/contracts/events'
import type { BusReply } from '@drover/contracts/ingress'
import type { SessionRef } from '@drover/contracts/sessions'
import { STREAMS, subjects } from '@drover/contracts/subjects'
import type { Persistence } from '@drover/plugin/persistence'
import { derivedId } from '@drover/runtime/agents'
import {
  JetStreamApiError,
  type JetStreamManager,
  type StoredMsg,
  type StreamState,
} from '@nats-io/jetstream'
import type { Erased, StreamEnd } from './batch.ts'
import type { Pace } from './pacer.ts'

/** Subjects that one step works on side by side. */
const STEP_SUBJECTS = 16
/** How much of a stream's index one step may make the server load. */
const STEP_BYTES = 16 * 2 ** 20
const UNUSED_SUBJECT = 'drover.unused'
/** JetStream's error codes for deleting a message that has gone meanwhile. */
const ALREADY_DELETED = [10043, 10057]

interface Target {
  subject: string
  /** Whether the message is the erased session's. By default it is. */
  isErased?(message: StoredMsg): Promise<boolean>
}

const endOf = ({ last_seq, last_ts }: StreamState): StreamEnd => ({
  seq: last_seq,
  time: Date.parse(last_ts),
})
const isWithin = (message: StoredMsg, end: StreamEnd | undefined): boolean =>
  end !== undefined && message.seq <= end.seq && Date.parse(message.timestamp) <= end.time

/** Undefined while JetStream cannot say. An erasure does not wait for it. */
export function endOfReplies(bus: Bus): Promise<StreamEnd | undefined> {
  return bus
    .jetStream()
    .then(async ({ streams }) => endOf((await streams.info(STREAMS.replies)).state))
    .catch(() => undefined)
}

/**
 * Takes a tenant's erased sessions off the streams. Their names, and those of their runs, may be in use again by now.
 * It deletes message by message, by exact subject: a purge, or a search by wildcard, locks a large stream for most of a second.
 */
export class StreamEraser {
  readonly #bus: Bus
  readonly #persistence: Persistence
  readonly #tenant: string
  readonly #pace: Pace

  constructor(bus: Bus, persistence: Persistence, tenant: string, pace: Pace) {
    this.#bus = bus
    this.#persistence = persistence
    this.#tenant = tenant
    this.#pace = pace
  }

  /** Queued work carries events and arguments, and waits for as long as nobody takes it, even after a cancel. */
  removeWork(sessions: readonly SessionRef[]): Promise<void> {
    return this.#remove(
      STREAMS.work,
      sessions.map((session) => ({ subject: subjects.allWork(session) })),
    )
  }

  removeEvents(sessions: readonly Erased[]): Promise<void> {
    const targets = sessions.flatMap(({ record: { info }, types }) => {
      // It is looked up after the stream's end, so a session that takes the name later has no message within that end.
      let namesake: ReturnType<Persistence['find']> | undefined
      const isErased = async (message: StoredMsg): Promise<boolean> => {
        namesake ??= this.#persistence.find(info)
        const heir = await namesake
        if (!heir) return true
        const { seq, time } = message.json<SessionEvent>()
        if (time >= heir.summary.createdAt) return false
        // An import has events that are older than itself.
        const { json } = await this.#persistence.read(heir.info, { after: seq - 1, until: seq })
        return JSON.parse(json)[0]?.time !== time
      }
      return types.map((type) => ({ subject: subjects.event(info, type), isErased }))
    })
    return this.#remove(STREAMS.events, targets)
  }

  /** Replies within `end` are the erased runs'. A later one stays if it is a rejection, or if its id is in use again. */
  removeReplies(runs: readonly string[], end?: StreamEnd): Promise<void> {
    const targets = runs.map((id) => ({
      subject: subjects.reply(this.#tenant, id),
      isErased: async (message: StoredMsg) =>
        isWithin(message, end) ||
        (message.json<BusReply>().status !== 'rejected' && !(await this.#isReused(id))),
    }))
    return this.#remove(STREAMS.replies, targets)
  }

  /** Tells the callers that still wait for these runs that there will be no outcome. */
  async reject(runs: readonly string[]): Promise<void> {
    const stream = (await this.#bus.jetStream()).jetstream()
    const error = { code: 'SESSION_NOT_FOUND', message: 'the session of this run was deleted' }
    await this.removeReplies(runs)
    for (const id of runs) {
      const reply = JSON.stringify({ status: 'rejected', id, error } satisfies BusReply)
      await this.#pace(
        async () =>
          (await this.#isReused(id)) || stream.publish(subjects.reply(this.#tenant, id), reply),
      )
    }
  }

  async #isReused(run: string): Promise<boolean> {
    return (
      (await this.#persistence.findReceipt(this.#tenant, derivedId(`run ${run}`))) !== undefined
    )
  }

  /** Looks only at what the stream holds as it starts. */
  async #remove(stream: string, targets: readonly Target[]): Promise<void> {
    if (targets.length === 0) return
    const { streams } = await this.#bus.jetStream()
    const { state } = await this.#pace(() => streams.info(stream))
    if (state.messages === 0) return

    // NATS 2.9 loads the index of every block that a search passes. Searching from the end backwards spreads that over many steps.
    const stride = Math.ceil(((state.last_seq - state.first_seq + 1) * STEP_BYTES) / state.bytes)
    for (let from = state.last_seq - stride; from > state.first_seq; from -= stride)
      await this.#pace(() => nextMessage(streams, stream, UNUSED_SUBJECT, from))

    const searches = targets.map((target) => ({ ...target, from: state.first_seq }))
    const advance = async (search: (typeof searches)[number]): Promise<void> => {
      const message = await nextMessage(streams, stream, search.subject, search.from)
      if (!message || !isWithin(message, endOf(state))) return
      if ((await search.isErased?.(message)) ?? true)
        await deleteMessage(streams, stream, message.seq)
      searches.push({ ...search, from: message.seq + 1 })
    }
    while (searches.length > 0)
      await this.#pace(() => Promise.all(searches.splice(-STEP_SUBJECTS).map(advance)))
  }
}

type Streams = JetStreamManager['streams']

function nextMessage(
  streams: Streams,
  stream: string,
  subject: string,
  from: number,
): Promise<StoredMsg | null> {
  // The server takes `next_by_subj` here too, though the client's types name it only for direct gets.
  return streams.getMessage(stream, { seq: from, next_by_subj: subject } as { seq: number })
}

async function deleteMessage(streams: Streams, stream: string, seq: number): Promise<void> {
  try {
    await streams.deleteMessage(stream, seq, false)
  } catch (error) {
    if (!(error instanceof JetStreamApiError && ALREADY_DELETED.includes(error.code))) throw error
  }
}
