import type { BusReply } from '@drover/contracts/ingress'
import { STREAMS, subjects } from '@drover/contracts/subjects'
import type { Nats, SessionEvent, SessionRef } from '@drover/plugin'
import { type Persistence, runReceiptKey } from '@drover/plugin/store'
import {
  JetStreamApiError,
  type JetStreamManager,
  type StoredMsg,
  type StreamState,
} from '@nats-io/jetstream'
import type { Erased, StreamEnd } from './batch.ts'
import type { Pace } from './pacer.ts'

/** How many subjects one step works on at the same time. */
const STEP_SUBJECTS = 16
/** How much of a stream's index one step may make the server load. */
const STEP_BYTES = 16 * 2 ** 20
const UNUSED_SUBJECT = 'drover.unused'
/** JetStream's error codes for deleting a message that is already deleted. */
const ALREADY_DELETED = [10043, 10057]

interface Target {
  subject: string
  /** Whether a message belongs to the erased session. By default all on the subject do. */
  isErased?(message: StoredMsg): Promise<boolean>
}

const endOf = ({ last_seq, last_ts }: StreamState): StreamEnd => ({
  seq: last_seq,
  time: Date.parse(last_ts),
})
const isWithin = (message: StoredMsg, end: StreamEnd | undefined): boolean =>
  end !== undefined && message.seq <= end.seq && Date.parse(message.timestamp) <= end.time

/** The end of the reply stream. It is undefined if JetStream is down, so an erasure never waits. */
export function endOfReplies(nats: Nats): Promise<StreamEnd | undefined> {
  return nats
    .jetStream()
    .then(async ({ streams }) => endOf((await streams.info(STREAMS.replies)).state))
    .catch(() => undefined)
}

/**
 * Deletes the messages of a tenant's erased sessions from the streams. The ids of those sessions
 * and of their runs may be in use again by now.
 *
 * It deletes one message at a time, by exact subject, because a purge or a search by wildcard locks
 * a large stream for most of a second.
 */
export class StreamEraser {
  readonly #nats: Nats
  readonly #persistence: Persistence
  readonly #tenant: string
  readonly #pace: Pace

  constructor(nats: Nats, persistence: Persistence, tenant: string, pace: Pace) {
    this.#nats = nats
    this.#persistence = persistence
    this.#tenant = tenant
    this.#pace = pace
  }

  /** Queued work holds events and arguments, and stays until consumed, even after a cancel. */
  removeWork(sessions: readonly SessionRef[]): Promise<void> {
    return this.#remove(
      STREAMS.work,
      sessions.map((session) => ({ subject: subjects.allWork(session) })),
    )
  }

  removeEvents(sessions: readonly Erased[]): Promise<void> {
    const targets = sessions.flatMap(({ record: { info }, types }) => {
      // A new session with the same id is looked up after the stream's end has been read, so one
      // that is created later still has no message before that end.
      let lookup: ReturnType<Persistence['find']> | undefined
      const isErased = async (message: StoredMsg): Promise<boolean> => {
        lookup ??= this.#persistence.find(info)
        const successor = await lookup
        if (!successor) return true
        const { seq, time } = message.json<SessionEvent>()
        if (time >= successor.summary.createdAt) return false
        // An imported session has events from before it was created.
        const { json } = await this.#persistence.read(successor.info, {
          after: seq - 1,
          until: seq,
        })
        return JSON.parse(json)[0]?.time !== time
      }
      return types.map((type) => ({ subject: subjects.event(info, type), isErased }))
    })
    return this.#remove(STREAMS.events, targets)
  }

  /**
   * Deletes the replies to these runs. One after `end` is kept if it is a rejection, or if its
   * run's id is in use again.
   */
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
    const stream = (await this.#nats.jetStream()).jetstream()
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
    return (await this.#persistence.findReceipt(this.#tenant, runReceiptKey(run))) !== undefined
  }

  /** Deletes the targets' messages. It ignores those that are published after it starts. */
  async #remove(stream: string, targets: readonly Target[]): Promise<void> {
    if (targets.length === 0) return
    const { streams } = await this.#nats.jetStream()
    const { state } = await this.#pace(() => streams.info(stream))
    if (state.messages === 0) return

    // NATS 2.9 loads the index of every block that a search passes. Searching backwards from the
    // end first spreads that cost over many steps.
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
  // The server accepts `next_by_subj` here, though the client's types have it only for direct gets.
  return streams.getMessage(stream, { seq: from, next_by_subj: subject } as { seq: number })
}

async function deleteMessage(streams: Streams, stream: string, seq: number): Promise<void> {
  try {
    await streams.deleteMessage(stream, seq, false)
  } catch (error) {
    if (!(error instanceof JetStreamApiError && ALREADY_DELETED.includes(error.code))) throw error
  }
}
