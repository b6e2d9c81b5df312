import { randomUUID } from 'node:crypto'
import { type Actor, actorOf } from '@drover/contracts/actor'
import type { EventDraft } from '@drover/contracts/events'
import type { RunRequest, RunStatus } from '@drover/contracts/runs'
import type { SessionInfo, SessionOrigin } from '@drover/contracts/sessions'
import type { Caller } from '@drover/contracts/store'
import { derivedId } from '../ids.ts'
import type { Receipt } from './records.ts'

/** Events that a caller asks to have written to a session. */
export interface Submission {
  /** The caller can write only to a session that it may see. */
  caller: Caller
  /** The session's id. */
  id: string
  /**
   * Creates the session, which otherwise must exist. With `must` it has to be new. With `likely`
   * and `maybe` it may exist: `likely` only saves a lookup when it does not.
   */
  create?: { when: 'must' | 'likely' | 'maybe'; origin: SessionOrigin }
  /** Called if the session exists already. Throw to refuse the request. */
  check?(session: SessionInfo): void
  events: EventDraft[]
  /** If any of these is already stored, the submission is a repeat and nothing is written. */
  receipts: Receipt[]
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
}

/** A request to start a run. */
export interface RunStart {
  caller: Caller
  /** The run's id, unique in the tenant. Starting the same run again is a repeat. */
  id: string
  /** The id of the session to run in. It is created if it does not exist. */
  session: string
  request: RunRequest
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

/** The fields of an `inbox/added` event that say who sent it, and a new id for the message. */
export function sentBy(caller: Caller): Actor & { id: string; traceparent?: string } {
  return { id: randomUUID(), ...actorOf(caller), traceparent: caller.traceparent }
}
