import { z } from 'zod'
import type { Actor } from './actor.ts'
import type { Metadata } from './content.ts'
import type { SessionEvent } from './events.ts'
import { Id, Seq } from './ids.ts'
import type { ModelReply, Route } from './llm.ts'
import { method } from './rpc.ts'
import { SessionInfo, SessionRef } from './sessions.ts'

/** The store validated these when it appended them. */
const CommittedEvents = z.custom<SessionEvent[]>(Array.isArray)

/** Tells a loop that a session has new events. `events` may omit some, which are in the store. */
export const Wake = z.object({
  session: SessionInfo,
  head: Seq,
  checkpoint: Seq,
  /** The seq of the latest `turn/end`. */
  ended: Seq.optional(),
  /** The checksum of the log up to `head`. */
  checksum: z.int().optional(),
  events: CommittedEvents,
  /** How many loops in a row have been lost while they held the session. */
  losses: z.int().optional(),
})
export type Wake = z.infer<typeof Wake>

/** A wake-up, sent straight to the loop that holds the session. */
export const Notice = method()('agent-loop', 'notice', Wake, 'session-store')

/** Asks for the model's reply to the log up to `at`. It carries a position, and not the prompt. */
export const ModelCall = z.object({
  session: SessionInfo,
  at: Seq,
  checkpoint: Seq,
  /**
   * `events` holds the events after this seq that affect the model's view. The gateway reads any
   * others that it lacks from the store.
   */
  after: Seq,
  events: CommittedEvents,
  /**
   * The log's checksums up to `after` and `at`. They show whether a cached history is still valid.
   */
  checksums: z.object({ after: z.int(), at: z.int() }).optional(),
  turn: z.int(),
  step: z.int(),
  attempt: z.int(),
  /** Asks for the summary that the latest `compaction/summarising` describes. Its text is not shown live. */
  purpose: z.literal('summary').optional(),
})
export type ModelCall = z.infer<typeof ModelCall>

/** Asks a gateway for one attempt at a model's reply. */
export const CallModel = method<{ reply: ModelReply; gateway: string }>()(
  'llm-gateway',
  'call',
  ModelCall,
  'agent-loop',
)

/**
 * Resolves a model's route, or without `model` the default route. Only gateways know the providers.
 */
export const ResolveRoute = method<Route>()(
  'llm-gateway',
  'route',
  z.object({ model: z.string().optional() }),
)

/** An event that records why a call waited, or what resumed it. */
export type ResumeEvent = SessionEvent<
  'approval/asked' | 'approval/decided' | 'tool/parked' | 'tool/answered'
>

/** Everything that a worker needs to run one tool call. */
export interface ToolWork {
  session: SessionInfo
  call: SessionEvent<'tool/call'>
  arguments: string
  turn: number
  /** Who opened the turn. */
  principal?: string
  claims?: Actor['claims']
  /** The session's metadata, overridden by that of the turn's message. Absent if that had none. */
  metadata?: Metadata
  traceparent?: string
  /** What the call was parked for, and the answers, oldest first. */
  resume: ResumeEvent[]
  /** The JSON of its `ParkedAnswer`, once it has one. */
  answer?: string
  /** An earlier delivery was lost, so the body of an idempotent call may have run. */
  redelivered?: true
  /**
   * An earlier delivery claimed the call and was rolled back. This one claims it as usual, but the
   * log keeps only the first `tool/start`.
   */
  rolledBack?: true
  /** Until this time, in epoch milliseconds, another worker may be running the call without a record of it. */
  contestedUntil?: number
}

/**
 * What the store does with a call whose worker is lost.
 * - `retry`: the call can only change files that commit with its result, so it runs again at once.
 * - `undo`: a claimed call ends as unknown, and the model is told that its files were rolled back.
 * - `unknown`: a claimed call ends as unknown. This is the default.
 */
export const OnLoss = z.enum(['retry', 'undo', 'unknown'])
export type OnLoss = z.infer<typeof OnLoss>

/** Identifies a tool call. */
export const CallRef = z.object({ session: SessionRef, callId: z.string() })
export type CallRef = z.infer<typeof CallRef>

/** A tool call that is waiting for a worker. */
export const QueuedToolCall = CallRef.extend({
  queuedAt: z
    .number()
    .describe(
      'The time of its `tool/call`, or of the answer that resumed it, in epoch milliseconds',
    ),
  losses: z.int().optional().describe('How many workers were lost while they had the call'),
})
export type QueuedToolCall = z.infer<typeof QueuedToolCall>

/** A message on a pool's queue. `work` is omitted if it is large, resumed or being resent. */
export type ToolDispatch = QueuedToolCall & { work?: ToolWork }

/** A dispatch older than this has waited on its queue. */
export const FRESH_DISPATCH_MS = 150

/**
 * Offers a call straight to the worker that has its workspace, or has offered a slot. It returns true
 * once the worker has reported on the call, and false if it has no free slot or hands the call back.
 */
export const OfferCall = method<boolean>()(
  'tool-executor',
  'offer',
  z.object({ pool: Id, dispatch: z.custom<ToolDispatch>() }),
  'session-store',
)

/** Loads a call's work. Null if the call no longer waits for a worker, or is pinned to another. */
export const GetToolWork = method<ToolWork | null>()(
  'session-store',
  'work',
  CallRef,
  'tool-executor',
)

/**
 * Exchanges a dispatch that has waited in the queue for the next call in fair order between
 * tenants. Null if no call is waiting in the pool, and `later` if all that wait are pinned to other
 * workers. With `hasWork`, `own` tells the worker to run the work in the dispatch itself.
 */
export const ExchangeTicket = method<ToolWork | null | 'later' | 'own'>()(
  'session-store',
  'work.exchange',
  z.object({ pool: Id, ticket: QueuedToolCall, hasWork: z.boolean().optional() }),
  'tool-executor',
)

/**
 * Returns the deliveries that the worker is not working on. A PostgreSQL failover can lose the
 * commit that completed one.
 */
export const FindMissingCalls = method<string[]>()(
  'tool-executor',
  'missing',
  z.object({ tokens: z.array(z.string()) }),
  'session-store',
)

/**
 * Asks a worker whether a tool would take these arguments. It runs neither policy nor the tool.
 * Null if the worker does not have that version of the tool in that pool.
 */
export const CheckArguments = method<{ problem?: string } | null>()(
  'tool-executor',
  'check-arguments',
  z.object({
    session: SessionInfo,
    pool: Id,
    name: z.string(),
    hash: z.string(),
    arguments: z.string(),
  }),
  'session-store',
)

/** Tells a worker to abort a tool call. */
export const AbortCall = method()('tool-executor', 'abort', CallRef, 'session-store')
