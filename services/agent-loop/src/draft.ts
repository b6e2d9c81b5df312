import { type EventDraft, isCoreEvent, type SessionEvent, stamp } from '@drover/contracts/events'
import type { ModelReply } from '@drover/contracts/llm'
import type { NextStep, Release } from '@drover/contracts/store'
import type { HeldSession, ModelAttempt } from '@drover/plugin'
import { snapshotOf } from '@drover/session/snapshot'
import { fold, INITIAL_STATE, type LoopState } from '@drover/session/state'

/**
 * A session's state, together with its staged events: those that are decided but not committed.
 * Events stay staged until an effect needs them in the log, so the end of one step and the start of
 * the next share a commit.
 */
export class Draft {
  /** The state after the committed events and the staged ones. */
  state: LoopState = INITIAL_STATE
  #committed: LoopState | undefined
  #staged: EventDraft[] = []
  readonly #session: HeldSession

  constructor(session: HeldSession) {
    this.#session = session
  }

  get staged(): readonly EventDraft[] {
    return this.#staged
  }

  /**
   * Adds events to the next commit. Each `turn/end` gets its snapshot here, because a snapshot
   * holds seqs, and those change when the events are staged again.
   */
  stage(events: readonly EventDraft[]): void {
    let start = 0
    for (const [index, event] of events.entries()) {
      if (event.type !== 'turn/end') continue
      this.#append(events.slice(start, index))
      this.#append([
        { type: 'turn/end', data: { ...event.data, snapshot: snapshotOf(this.state) } },
      ])
      start = index + 1
    }
    this.#append(start > 0 ? events.slice(start) : events)
  }

  /** Applies the events that others have committed. False if the staged events were discarded. */
  async refresh(): Promise<boolean> {
    if (!this.#committed) {
      this.state = this.#committed = await this.#session.state()
      return false
    }
    const news: SessionEvent[] = await this.#session.take()
    const staged = this.#staged
    this.state = this.#committed = fold(news, this.#committed)
    this.#staged = []
    // No decision depends on a plugin's own events, so the staged events stay valid. Otherwise a
    // hook that commits such an event would conflict with itself and run again for ever.
    if (news.length === 0 || news.some(({ type }) => isCoreEvent(type))) return false
    this.stage(staged)
    return true
  }

  /**
   * Waits for the model's reply, and applies new events meanwhile. Aborts the request once
   * `isWanted` returns false. Nothing may be staged when this is called.
   */
  async follow(call: ModelAttempt, isWanted: () => boolean): Promise<ModelReply> {
    for (;;) {
      const reply = await Promise.race([call.reply, this.#session.changed()])
      if (typeof reply !== 'boolean') return reply
      await this.refresh()
      if (!isWanted()) call.abort()
    }
  }

  /** False after a write conflict. The staged events are then discarded: decide again. */
  async commit(release?: Release, next?: NextStep): Promise<boolean> {
    if (this.#staged.length === 0 && !release) return true
    do {
      if (await this.#session.commit(this.#staged, release, next)) {
        this.#committed = this.state
        this.#staged = []
        return true
      }
    } while (this.#session.held && (await this.refresh()))
    return false
  }

  #append(events: readonly EventDraft[]): void {
    if (events.length === 0) return
    for (const event of events) this.#staged.push(event)
    const time = events.some(({ type }) => type === 'turn/start') ? new Date().toISOString() : ''
    this.state = fold(stamp(events, this.#session.info.id, this.state.head, time), this.state)
  }
}
