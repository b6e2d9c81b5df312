import { randomUUID } from 'node:crypto'
import { type Actor, actorOf } from '@drover/contracts/actor'
import type { EventDraft, SessionEvent } from '@drover/contracts/events'
import type { RunRequest, RunStatus, SessionRequest } from '@drover/contracts/runs'
import type { SessionInfo, SessionOrigin, SessionRef } from '@drover/contracts/sessions'
import type { Caller } from '@drover/contracts/store'
import { type RawBuilder, sql } from 'kysely'
import { derivedId } from '../ids.ts'
import type { Transaction } from './database.ts'
import type { Receipt } from './records.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    /** Creates sessions, and writes callers' requests to them. In session-store only. */
    intake: Intake
    /** Starts runs and reports on them. In session-store only. */
    runs: Runs
  }
}

/** Events that a caller asks to have written to a session. */
export interface Submission {
  /** The caller can write only to a session that it may see. */
  caller: Caller
  /** The session's id. */
  id: string
  /** Creates the session. Without this, the session must exist. */
  create?: Creation
  /** Called if the session exists already. Throw to refuse the request. */
  check?(session: SessionInfo): void
  events: EventDraft[]
  /** If any of these is already stored, the submission is a repeat and nothing is written. */
  receipts: Receipt[]
}

/** How a submission creates its session. */
export interface Creation {
  /**
   * With `must`, the session has to be new. With `likely` and `maybe` it may exist already, and
   * `likely` saves a lookup when it does not.
   */
  when: 'must' | 'likely' | 'maybe'
  origin: SessionOrigin
  /** The session's uid, if something had to be stored under it first. The default is a new one. */
  uid?: string
  /**
   * Starts the session with an existing log, and leaves it idle. The submission's `events` may only
   * end the history's open turn, and `session/forked` is added after them. No commit hook runs.
   */
  history?: History
}

/** The log that a new session starts with. */
export type History =
  /** The first `at` events of another session of the tenant. They are shared, not copied. */
  (
    | { source: SessionRef; at: number }
    /** A whole log from seq 1, already checked with `validateEvents`, and its blobs by name. */
    | { events: readonly SessionEvent[]; blobs: ReadonlyMap<string, Uint8Array> }
  ) & {
    /** Runs last in the transaction that creates the session. If it throws, nothing is created. */
    beforeCommit?(tx: Transaction): Promise<void>
  }

/** A submission that has been committed. */
export interface Submitted {
  session: SessionInfo
  /** The seq of its last event. */
  seq: number
  /** True if an earlier request with the same receipt wrote the events. */
  repeated: boolean
}

/**
 * Writes callers' requests to sessions, whichever protocol brought them. It checks access,
 * validates the events, applies admission limits and recognises repeats.
 *
 * @example
 * await ctx.intake.submit({
 *   caller,
 *   id: 'support-42',
 *   events: [{ type: 'inbox/added', data: { ...sentBy(caller), mode: 'followup', content: 'Hi' } }],
 *   receipts: [receipt(`greeting ${key}`, 'support-42')],
 * })
 */
export interface Intake {
  /** Resolves once the events are committed. */
  submit(submission: Submission): Promise<Submitted>
  /**
   * The origin of a session that this caller creates. It resolves the workspace's name among the
   * caller's own. With `directory`, the workspace is that directory of this machine.
   */
  originOf(caller: Caller, request: SessionRequest, directory?: string): Promise<SessionOrigin>
}

/** A request to start a run. */
export interface RunStart {
  caller: Caller
  /** The run's id, unique in the tenant. Starting the same run again is a repeat. */
  id: string
  /** The id of the session to run in. It is created if it does not exist. */
  session: string
  request: RunRequest
  /** Further callers that the run acts for. Its calls must pass policy as each of them too. */
  others?: readonly Actor[]
  /** The caller's idempotency key. */
  key?: string
  /** A directory of this machine to use as the workspace, as `drover run` does. */
  directory?: string
}

/** Starts runs and reports on them. A run is a message with an id, and the outcome of its turn. */
export interface Runs {
  /** Resolves once the run's message is committed, and does not wait for the outcome. */
  start(start: RunStart): Promise<Submitted>
  /** Throws RUN_NOT_FOUND if the session has been erased. */
  status(session: SessionInfo, id: string): Promise<RunStatus>
}

/**
 * Makes the receipt for a request. The key is hashed, because it may hold a caller's text. The
 * fingerprint does not depend on the order of the request's properties.
 */
export function receipt(key: string, request: unknown): Receipt {
  const sorted = (_: string, value: unknown): unknown =>
    typeof value === 'object' && value !== null && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value
  return { key: derivedId(key), fingerprint: derivedId(JSON.stringify(request, sorted)) }
}

const runKey = (id: string): string => `run ${id}`

/** The receipt that takes a run's id, and leads from that id to the run's session. */
export function runReceipt(id: string, request: unknown): Receipt {
  return receipt(runKey(id), request)
}

/** The key of a `runReceipt`, for `persistence.findReceipt`. */
export function runReceiptKey(id: string): string {
  return derivedId(runKey(id))
}

/** The fields of an `inbox/added` event that say who sent it, and a new id for the message. */
export function sentBy(caller: Caller): Actor & { id: string; traceparent?: string } {
  return { id: randomUUID(), ...actorOf(caller), traceparent: caller.traceparent }
}

/** An SQL condition for work that is done later for a caller: whether its `keyId` has been revoked. */
export function isKeyRevoked(keyId: RawBuilder<unknown>): RawBuilder<boolean> {
  return sql`(select revoked_at from api_keys where api_keys.id = ${keyId}) is not null`
}
