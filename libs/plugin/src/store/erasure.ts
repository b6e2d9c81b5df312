import type { EventType, SessionEvent } from '@drover/contracts/events'
import type { Job } from './jobs.ts'
import type { SessionRecord } from './records.ts'

declare module '@deepseek-ai/cordis' {
  interface Events {
    /**
     * Sessions have been erased, and their data is being deleted in the background. It fires on one
     * replica, several times for the same sessions. The records hold nothing that a user wrote.
     */
    'store/erased'(sessions: readonly SessionRecord[]): void
    /**
     * The last chance to read an erased session's events. If a listener throws, all of them are
     * called again later, so do the work in a job: see `ErasedSession.addJob`.
     */
    'store/before-purge'(session: ErasedSession): Promise<unknown>
    /**
     * An end user is being erased, and all of their sessions have been. Delete what else you keep
     * about them. The request waits for the listeners, and fails if one throws, so that its caller
     * repeats it.
     */
    'store/erase-owner'(user: { tenant: string; owner: string }): Promise<unknown>
  }
}

/** A session that has been erased, but whose events have not been deleted yet. */
export interface ErasedSession {
  /** The session's last record, without its title, its metadata or the answers to its calls. */
  record: SessionRecord
  /** Yields its events of these types after a seq, oldest first. It omits what a fork inherited. */
  events<Type extends EventType>(
    types: readonly Type[],
    after?: number,
  ): AsyncIterable<SessionEvent<Type>>
  /** Adds a job that outlives the session. It is stored once, when every listener has succeeded. */
  addJob(job: Job): void
}
