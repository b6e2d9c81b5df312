import type { SessionEvent } from '@drover/contracts/events'
import { LIMITS, MB } from '@drover/contracts/limits'
import type { AssistantDelta, Delta } from '@drover/contracts/live'
import type { SessionRef } from '@drover/contracts/sessions'
import type { Lease } from '@drover/kernel/byte-budget'
import { ReplyText, TEXT_SAVE_MS } from './reply-text.ts'

export type Item = SessionEvent | Delta

/** What a slow reader may have waiting. Past it, the reader catches up from the store. */
const BACKLOG_BYTES = MB

/** A uid is a UUIDv7, which starts with its time in milliseconds. */
function creationTimeOf({ uid }: SessionRef): number {
  return Number.parseInt(uid.slice(0, 8) + uid.slice(9, 13), 16)
}

/** One reader's place in a log, and what has arrived for it. */
export class Follower {
  readonly session: SessionRef
  readonly reply: ReplyText
  /** The last seq that the reader has been given. */
  after: number
  /** The highest seq known to exist. -1 once the session is gone. */
  head = Infinity
  /** A session with this id has been created. Until the store says that it is this one, what arrives may be another owner's. */
  mayBeReplaced = false
  /** An event from before this is a deleted session's, or an imported one, which the store has too. */
  readonly #createdAt: number
  readonly #start: number
  /** The time of the newest event that the reader has been given. */
  #latest: string | undefined
  /** The first seq that has come again, as a later event than any that the reader has. */
  #rewritten = Infinity
  /** Whether the log ended before the reader's place at the last poll. */
  #wasShort = false
  readonly #backlog: Lease
  readonly #savedText: (() => Promise<AssistantDelta[]>) | undefined
  #arrived: Item[] = []
  #bytes = 0
  #rouse: (() => void) | undefined
  #fetching: NodeJS.Timeout | undefined

  /** `savedText` gives the reply in progress, from its start. */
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
    // Text that was sent just before the reader came reaches Redis a moment later.
    void this.#fetchText()
    this.fetchTextIn(2 * TEXT_SAVE_MS)
  }

  /** About how large the next batch is. */
  get bytes(): number {
    return this.#bytes + this.reply.size
  }

  /** Subjects have only the session's id, which is free again after a delete, so an item may be another session's. */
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
    const wasGiven = item.seq > this.#start && item.seq <= this.after
    if (wasGiven && this.#latest && item.time > this.#latest)
      this.#rewritten = Math.min(this.#rewritten, item.seq)
  }

  /**
   * Takes the log's last seq from a poll. A failover may have cut the log short, and new events then take the seqs of the
   * lost ones. The reader steps back for those, or it could wait for ever for a turn's end.
   */
  polled(head: number, afterWhenAsked: number): void {
    // One poll alone may have been answered by an old primary, in the moment of a switchover.
    const isShort = this.#latest !== undefined && head < afterWhenAsked
    const from = Math.min(this.#rewritten, isShort && this.#wasShort ? head : Infinity)
    this.#wasShort = isShort && from === Infinity
    this.#rewritten = Infinity
    if (from <= this.after) [this.after, this.#arrived] = [from - 1, []]
    this.head = Math.max(this.head, head)
  }

  /** What the reader may be given of these items. An event that is not the next one is left to the store. */
  order(items: readonly Item[]): Item[] {
    const { reply } = this
    const batch: Item[] = []
    const giveText = (): void => {
      const delta = reply.take()
      if (delta) batch.push(delta)
    }
    giveText()
    for (const item of items) {
      if (item.type === 'agent/assistant-stream') reply.add(item)
      else if (!('seq' in item)) batch.push(item)
      else if (item.seq === this.after + 1) {
        this.after = item.seq
        if (!this.#latest || item.time > this.#latest) this.#latest = item.time
        reply.pass(item)
        if (item.type === 'tool/result') batch.push(...this.#takeProgress(item.data.callId))
        batch.push(item)
      }
      giveText()
    }
    return batch
  }

  take(): Item[] {
    this.#bytes = 0
    this.#backlog.release()
    return this.order(this.#arrived.splice(0))
  }

  /** A result that is read from the store has overtaken the progress that arrived meanwhile. */
  #takeProgress(callId: string): Item[] {
    const { own = [], others = [] } = Object.groupBy(this.#arrived, (item) =>
      item.type === 'tool/progress' && item.data.callId === callId ? 'own' : 'others',
    )
    this.#arrived = others
    return own
  }

  readonly rouse = (): void => this.#rouse?.()

  news(): Promise<void> {
    return new Promise((resolve) => {
      this.#rouse = resolve
    })
  }

  fetchTextIn(ms: number): void {
    if (!this.#savedText) return
    this.#fetching ??= setTimeout(async () => {
      await this.#fetchText()
      this.#fetching = undefined
      this.rouse()
    }, ms)
  }

  close(): void {
    clearTimeout(this.#fetching)
    this.#backlog.release()
  }

  async #fetchText(): Promise<void> {
    for (const piece of (await this.#savedText?.()) ?? []) this.reply.add(piece)
    this.rouse()
  }
}
