import type { SessionInfo, SessionState } from '@drover/contracts/sessions'
import type { NextStep } from '@drover/contracts/store'
import type { Address } from '@drover/contracts/subjects'
import type { Wait } from '@drover/contracts/waiting'
import type { OnLoss } from '@drover/contracts/work'

/** A tool call that has no result yet. */
export interface OpenCall {
  id: string
  /** The seq of the call's `tool/call` event. */
  seq: number
  /** The pool of workers that runs the call. */
  pool: string
  /** Its tool uses the workspace, so the call goes to the worker that has it. */
  usesWorkspace?: true
  /** The caller runs its tool. */
  isCallers?: true
  /** `queued`: it waits for a worker. `claimed`: a worker runs it. `parked`: it waits for an answer. */
  state: 'queued' | 'claimed' | 'parked'
  /** The seqs of the events that parked the call and of those that answered it, oldest first. */
  resume: readonly number[]
  /** How many times the call has been put on its queue. */
  deliveries: number
  /** How many workers died while they were running the call. */
  losses?: number
  /** What a parked call waits for: `approval`, or the kind that its tool gave when it parked. */
  awaits?: string
  /**
   * The answer to the parked call, as JSON. It is kept here and not in an event, because no policy
   * hook has checked it yet.
   */
  answer?: string
  /** The worker that has claimed the call. */
  worker?: Address
  /** Identifies the worker's claim. Reports with another token are refused. */
  token?: string
  /** The store claimed the call for that worker, which may not have heard of it. */
  isDirect?: true
  /** What its worker said is to happen if that worker is lost. */
  onLoss?: OnLoss
  /**
   * The tokens of the claims that were lost and rolled back. If it is set, the log has the call's
   * `tool/start` already, even while the call is `queued`.
   */
  rolledBack?: readonly string[]
  /** The turn was cancelled, and the call is being stopped. */
  cancelled?: true
}

/** A session's record of pending work. It commits with the events that start or finish that work. */
export interface Ledger {
  /** The seq of the last event. */
  head: number
  /**
   * A checksum of the log. After a failover has lost events, other events can take their seqs, and
   * this tells the two logs apart.
   */
  checksum?: number
  /** The seq of the latest compaction, or 0. */
  checkpoint: number
  /** The seq of the open turn's `turn/start`, or 0 if no turn is open. */
  turn: number
  /** The seq of the latest `assistant/message`, or 0. */
  reply: number
  /** The seq of the latest `turn/end`. Unset if that was imported, as its snapshot is untrusted. */
  ended?: number
  /** How many messages wait in the inbox. */
  inbox: number
  /** The size of those messages. It may be too high until the inbox is next empty. */
  inboxBytes?: number
  /**
   * The session has used the turn that it was admitted for. While other tenants wait for admission,
   * its next turn must queue.
   */
  spent?: true
  /** `pending`: the session has work for a loop. `backlog`: it has, but waits for admission first. */
  wake: 'none' | 'backlog' | 'pending'
  /** The loop that holds the session now. */
  holder?: Address
  /** Why the last loop released the open turn, unless it did so to wait for tool calls. */
  waitsFor?: Wait
  calls: readonly OpenCall[]
  /** The step that the holder wants started together with the last result of `calls`. */
  next?: NextStep
  /** How many loops in a row died before appending an event, while no tool was running. */
  losses?: number
  /** A run was started over NATS, so the status of this session's runs is published there. */
  replies?: true
}

/** All that is stored about a session, apart from its events. */
export interface SessionRecord {
  info: SessionInfo
  /** Goes up by one with each write. It is 0 for a session that is not stored yet. */
  version: number
  /** The store replica that wrote last. That replica dispatches the session's pending work. */
  writer: Address
  /** The start of the first message. */
  title: string
  ledger: Ledger
  /** The last seq that is known to be on the event stream. */
  relayed: number
}

/** Records that a request was accepted, so that a repeat of it is recognised. */
export interface Receipt {
  /** Unique in the tenant. */
  key: string
  /** A hash of the request. The same key with another fingerprint is a conflict. */
  fingerprint: string
}

/** The state that the API reports for a session with this ledger. */
export function stateOf({ wake, calls, turn }: Ledger): SessionState {
  if (wake === 'backlog') return 'queued'
  if (wake === 'pending' || calls.some(({ state }) => state !== 'parked')) return 'running'
  return turn ? 'waiting' : 'idle'
}
