import type { ParkedAnswer } from '@drover/contracts/approvals'
import type { EventData, EventDraft, EventType, SessionEvent } from '@drover/contracts/events'
import type { SessionInfo } from '@drover/contracts/sessions'
import type { FilesRefusal } from '@drover/contracts/workspaces'
import type { Job } from './jobs.ts'
import type { EventRow } from './persistence.ts'
import type { Ledger, Receipt, SessionRecord } from './records.ts'
import type { FilesWrite } from './workspaces.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    /** Direct writes to sessions' logs. In session-store only. */
    journal: Journal
  }

  interface Events {
    /**
     * Returns the jobs to commit together with these events. It runs before every commit, and again
     * if the commit is retried, so it must be fast and have no side effects. `after` is the ledger
     * as the commit will leave it.
     */
    'store/before-commit'(
      events: readonly SessionEvent[],
      session: SessionInfo,
      operation: CommitCause,
      after: Ledger,
    ): Job[] | undefined
    /**
     * Fires after a commit, on the replica that made it. A crash can skip it, so use a job for
     * anything that must happen.
     */
    'store/committed'(commit: Commit): void
  }
}

/** The operation that a commit writes. */
export interface CommitCause {
  /**
   * `input` comes from a caller or a plugin, `decision` from a loop and `report` from a worker.
   * `answer` resumes a parked call. The other kinds are the store's own bookkeeping.
   */
  kind: 'input' | 'decision' | 'report' | 'answer' | (string & {})
}

/** A write that has been committed. */
export interface Commit {
  session: LoadedSession
  operation: CommitCause
  before: SessionRecord
  after: SessionRecord
  /** When the write was made, in ISO 8601. */
  time: string
  events: SessionEvent[]
  /** The same events, as they were stored. */
  rows: EventRow[]
  jobs: Job[]
}

/** A change that a plugin can make to a session. */
export type PluginOperation =
  /** Appends events. Without `admitted`, a turn that they start waits for admission. */
  | { kind: 'input'; events: readonly EventDraft[]; admitted: boolean }
  /** Sets `ledger.replies`. */
  | { kind: 'subscribe' }

/** One atomic write to a session. */
export interface WriteRequest {
  operation: PluginOperation
  /** An idempotency key for the last event. If the session has it already, nothing is written. */
  key?: string
  receipts?: Receipt[]
  /** Jobs that commit with the events. */
  jobs?: Job[]
  /** Files that commit with the events. If they are refused, nothing is written. */
  files?: FilesWrite
}

/** The outcome of a write. */
export type Written =
  | { status: 'committed' }
  /** The request's key was used before, by the event at `seq`. */
  | { status: 'repeated'; seq: number }
  /** The ledger refused the operation. `moot` means that there was nothing to do. */
  | { status: 'conflict' | 'superseded' | 'moot' }
  /** The session does not exist, or a receipt's key is taken. */
  | { status: 'gone' }
  /** Only for a request that has `files`. */
  | FilesRefusal

/** A session's record, with access to its events. */
export interface LoadedSession {
  readonly record: SessionRecord
  /** When the session was loaded from the database, by `performance.now()`. */
  readonly readAt: number
  /** The event at a seq that the ledger points to. Throws if there is none. */
  eventAt<Type extends EventType>(seq: number): Promise<SessionEvent<Type>>
}

/** Writes to sessions' logs. It checks no access rights: for a caller's request, use `ctx.intake`. */
export interface Journal {
  write(uid: string, request: WriteRequest): Promise<Written>
  /** The session as it is stored now. */
  load(uid: string): Promise<LoadedSession | undefined>
  /**
   * Answers a parked call, so that it resumes. The first answer wins, so this is safe to repeat.
   * The status is `moot` if the call is not waiting. Throws TOO_LARGE if the answer is larger than
   * an event may be.
   */
  answer(uid: string, answer: CallAnswer, receipts?: Receipt[]): Promise<Written>
  /**
   * Throws CONFLICT if the call waits in a `drover run` that has ended, since nothing would act on
   * its answer. Call it before `answer` when the answer is a caller's.
   */
  assertAnswerable(record: SessionRecord, callId: string): Promise<void>
}

/** What resumes a parked call: its output or error, or the decision on its approval. */
export type CallAnswer = (EventData<'tool/answered'> & ParkedAnswer) | EventData<'approval/decided'>
