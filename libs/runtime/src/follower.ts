import type { SessionEvent } from '@drover/contracts/events'
import { LIMITS, MB } from '@drover/contracts/limits'
import type { AssistantDelta, Delta } from '@drover/contracts/live'
import type { SessionRef } from '@drover/contracts/sessions'
import type { Lease } from '@drover/kernel/byte-budget'
import { ReplyText, TEXT_SAVE_MS } from './reply-text.ts'

export type Item = SessionEvent | Delta

/** The most that is buffered for one reader. Beyond it, the reader catches up from the store. */
const BACKLOG_BYTES = MB

/** A uid is a UUIDv7, which starts with its time in milliseconds. */
function creationTimeOf({ uid }: SessionRef): number {
  return Number.parseInt(uid.slice(0, 8) + uid.slice(9, 13), 16)
}

/** One reader's position in a log, and the items that are buffered for it. */
export class Follower {
  readonly session: SessionRef
  readonly reply: ReplyText
  /** The last seq that was delivered to the reader. */
  after: number
  /** The highest seq known to exist. -1 once the session is gone. */
  head = Infinity
  /**
   * A session with this id has just been created. Until the store confirms that it is this session,
   * incoming items may belong to another owner.
   */
  mayBeReplaced = false
  /**
   * An earlier event belongs to a deleted session, or was imported and can be read from the store.
   */
  readonly #createdAt: number
  readonly #start: number
  /** The time of the newest event that was delivered to the reader. */
  #latest: string | undefined
  /** The lowest delivered seq that has arrived again with a newer time, as after a failover. */
  #rewritten = Infinity
  /** Whether, at the last poll, the log ended before the reader's position. */
  #wasShort = false
  readonly #backlog: Lease
  readonly #savedText: (() => Promise<AssistantDelta[]>) | undefined
  #arrived: Item[] = []
  #bytes = 0
  #wake: (() => void) | undefined
  #fetching: NodeJS.Timeout | undefined

  /** `savedText` loads the text of the reply in progress, from its start. */
  constructor(
    session: SessionRef,
    after: number,
    backlog: Lease,
    savedText?: () => Promise<AssistantDelta[]>,
  ) {
    this.session = session
    this.after = this.#start = after
    this.#createdAt = creationTimeOf(session)
    this.reply = new ReplyText(after)
    this.#backlog = backlog
    this.#savedText = savedText
    // Fetch twice: text that was published just before the reader joined reaches Redis later.
    void this.#fetchText()
    this.fetchTextIn(2 * TEXT_SAVE_MS)
  }

  /** The approximate size of the next batch. */
  get bytes(): number {
    return this.#bytes + this.reply.size
  }

  /**
   * Subjects contain only the session's id, which can be reused after a delete. So an item may
   * belong to another session.
   */
  receive(item: Item, bytes: number, uid = this.session.uid): void {
    if (uid !== this.session.uid) return
    const isEarlier = 'seq' in item && Date.parse(item.time) < this.#createdAt
    if ('seq' in item && item.seq === 1) this.mayBeReplaced = true
    const total = this.#bytes + bytes
    const fits =
      total <= LIMITS.smallBytes ||
      (total <= BACKLOG_BYTES && this.#backlog.tryAcquire(BACKLOG_BYTES))
    // An event without data is a reference to one that was too large for the bus.
    if (fits && !isEarlier && item.data !== undefined) {
      this.#arrived.push(item)
      this.#bytes = total
    }
    if (!('seq' in item) || this.head < 0) return
    this.head = Math.max(this.head, item.seq)
    const wasDelivered = item.seq > this.#start && item.seq <= this.after
    if (wasDelivered && this.#latest && item.time > this.#latest)
      this.#rewritten = Math.min(this.#rewritten, item.seq)
  }

  /**
   * Records the log's last seq from a poll. A database failover may have truncated the log, and new
   * events then reuse the lost seqs. The reader rewinds to get them. Otherwise it could wait for
   * ever for a turn to end.
   */
  polled(head: number, afterWhenAsked: number): void {
    // Wait for a second poll: during a switchover, the old primary may have answered the first.
    const isShort = this.#latest !== undefined && head < afterWhenAsked
    const from = Math.min(this.#rewritten, isShort && this.#wasShort ? head : Infinity)
    this.#wasShort = isShort && from === Infinity
    this.#rewritten = Infinity
    if (from <= this.after) [this.after, this.#arrived] = [from - 1, []]
    this.head = Math.max(this.head, head)
  }

  /**
   * Returns the items that can be delivered in order. Skipped events are read from the store later.
   */
  order(items: readonly Item[]): Item[] {
    const { reply } = this
    const batch: Item[] = []
    const flushText = (): void => {
      const delta = reply.take()
      if (delta) batch.push(delta)
    }
    flushText()
    for (const item of items) {
      if (item.type === 'agent/assistant-stream') reply.add(item)
      else if (!('seq' in item)) batch.push(item)
      else if (item.seq === this.after + 1) {
        this.after = item.seq
        if (!this.#latest || item.time > this.#latest) this.#latest = item.time
        reply.observe(item)
        if (item.type === 'tool/result') batch.push(...this.#takeProgress(item.data.callId))
        batch.push(item)
      }
      flushText()
    }
    return batch
  }

  take(): Item[] {
    this.#bytes = 0
    this.#backlog.release()
    return this.order(this.#arrived.splice(0))
  }

  /**
   * Takes a call's buffered progress, so that it precedes a result that was read from the store.
   */
  #takeProgress(callId: string): Item[] {
    const { own = [], others = [] } = Object.groupBy(this.#arrived, (item) =>
      item.type === 'tool/progress' && item.data.callId === callId ? 'own' : 'others',
    )
    this.#arrived = others
    return own
  }

  readonly wake = (): void => this.#wake?.()

  nextUpdate(): Promise<void> {
    return new Promise((resolve) => {
      this.#wake = resolve
    })
  }

  fetchTextIn(ms: number): void {
    if (!this.#savedText) return
    this.#fetching ??= setTimeout(async () => {
      await this.#fetchText()
      this.#fetching = undefined
      this.wake()
    }, ms)
  }

  close(): void {
    clearTimeout(this.#fetching)
    this.#backlog.release()
  }

  async #fetchText(): Promise<void> {
    for (const piece of (await this.#savedText?.()) ?? []) this.reply.add(piece)
    this.wake()
  }
}
