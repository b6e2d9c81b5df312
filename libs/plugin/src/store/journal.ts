import type { ParkedAnswer } from '@drover/contracts/approvals'
import type { EventData, EventDraft, EventType, SessionEvent } from '@drover/contracts/events'
import type { Job } from './jobs.ts'
import type { Receipt, SessionRecord } from './records.ts'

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

/** A session's record, with access to its events. */
export interface LoadedSession {
  readonly record: SessionRecord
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
