import { z } from 'zod'
import { Actor } from './actor.ts'
import { SlotOffer } from './direct-calls.ts'
import type { EventDraft, SessionEvent } from './events.ts'
import { Id, Seq } from './ids.ts'
import { LIMITS } from './limits.ts'
import { Access } from './owners.ts'
import { method } from './rpc.ts'
import { MessageRequest, RunRequest, type RunStatus, SessionRequest } from './runs.ts'
import {
  type Page,
  type SessionInfo,
  SessionQuery,
  SessionRef,
  type SessionSummary,
  Title,
} from './sessions.ts'
import { Catalog } from './tools.ts'
import { Wait } from './waiting.ts'
import { CallRef, OnLoss } from './work.ts'

const STORE = 'session-store'

/** The store validates each event against its type's schema when it appends it. */
const Drafts = z.custom<EventDraft[]>(Array.isArray)

/** Who is making a request, in which tenant, and what it may access. */
export const Caller = z.object({
  tenant: Id,
  ...Actor.shape,
  ...Access.shape,
  traceparent: z.string().max(128).optional(),
})
export type Caller = z.infer<typeof Caller>

/**
 * Parameters of a read. It finds only what `caller` may see or, with no caller, anything in the
 * tenant.
 */
export const Reader = z.object({ tenant: Id, caller: Caller.optional() })

/** An idempotency key. Reusing it for a different request is a conflict. */
const Key = z.string().min(1).max(512)

const intake = { caller: Caller, key: Key.optional() }
const HostDirectory = z.string().optional()

/** Creates a session. */
export const CreateSession = method<{ id: string }>()(
  STORE,
  'create',
  z.object({ ...intake, key: Key, id: Id, request: SessionRequest, directory: HostDirectory }),
)

/** Starts a run. With `wait`, it returns once the run has finished or has `calls` for its caller. */
export const StartRun = method<RunStatus>()(
  STORE,
  'run',
  z.object({
    ...intake,
    id: Id,
    session: Id,
    request: RunRequest,
    directory: HostDirectory,
    wait: z.boolean(),
  }),
)

/** Returns a run's status. `wait` is as in `StartRun`. */
export const GetRun = method<RunStatus>()(
  STORE,
  'run.get',
  Reader.extend({ id: Id, wait: z.boolean() }),
)

/** The reply to an input that has been committed. */
export interface Accepted {
  /** The seq of the event that records the input. */
  seq: number
}

/** Adds a message to a session's inbox. */
export const SendMessage = method<Accepted>()(
  STORE,
  'send',
  z.object({ ...intake, key: Key, id: Id, request: MessageRequest }),
)

/** Cancels a session's current turn. */
export const Cancel = method<Accepted>()(STORE, 'cancel', z.object({ ...intake, key: Key, id: Id }))

/** Gives a session a title. */
export const RenameSession = method<Accepted>()(
  STORE,
  'rename',
  z.object({ ...intake, key: Key, id: Id, title: Title }),
)

/** Appends an event of a plugin's own type. The sender must have validated it. */
export const AppendEvent = method<Accepted>()(
  STORE,
  'append',
  z.object({ session: SessionRef, key: Key, type: z.string(), data: z.unknown() }),
)

/** Looks a session up by its public id. */
export const GetSession = method<{ info: SessionInfo; summary: SessionSummary }>()(
  STORE,
  'session',
  Reader.extend({ id: Id }),
)

/** Lists the sessions that the caller may see. */
export const ListSessions = method<Page<SessionSummary, string>>()(
  STORE,
  'sessions',
  Reader.extend({ query: SessionQuery }),
)

/** Lists those that also have the words of `query.q`. The row `session-search` serves it. */
export const SearchSessions = method<Page<SessionSummary, string>>()(
  STORE,
  'sessions.search',
  Reader.extend({ query: SessionQuery }),
)

/** The last seq of each session, by uid. Deleted sessions are omitted. */
export const GetHeads = method<Record<string, number>>()(
  STORE,
  'heads',
  z.object({ uids: z.array(z.uuid()) }),
)

/** Selects events from a log: those after the seq `after`, up to `until`, of the given `types`. */
export const ReadOptions = z.object({
  after: Seq.default(0),
  /** The last seq to include. */
  until: Seq.optional(),
  limit: z.int().min(1).max(LIMITS.pageEvents).default(LIMITS.pageEvents),
  types: z.array(z.string()).optional(),
  /** If the page's events are larger than this many bytes, only their size is returned. */
  maxBytes: z.int().min(0).optional(),
})
export type ReadOptions = z.input<typeof ReadOptions>

/** `json` is the events as a JSON array, so that the API can pass it on unparsed. */
export interface EventPage {
  json: string
  next: number | null
  /** Set if the page is larger than `maxBytes`. `rangeBytes` includes the later pages, up to `limit` events. */
  withheld?: { bytes: number; rangeBytes: number }
}

/** Reads one page of a log. */
export const ReadEvents = method<EventPage>()(
  STORE,
  'read',
  z.object({ session: SessionRef, ...ReadOptions.shape }),
)

/**
 * How a loop releases a session. `rest` means that no work is pending until an input arrives or
 * `wakeAt` passes. `handover` means that another loop should continue.
 */
export const Release = z.object({
  kind: z.enum(['rest', 'handover']),
  wakeAt: z.number().optional(),
  waitsFor: Wait.optional(),
})
export type Release = z.infer<typeof Release>

/**
 * A loop's order to end the open step, and start the next, in the commit of the step's last result.
 * It lapses if the log gets any other event than a call's claim or result.
 */
export const NextStep = z.object({
  step: z.int().min(2),
  /** It lapses after this time, in epoch milliseconds. */
  by: z.number(),
  /** It lapses if the results to come are larger than this together. */
  resultBytes: z.number(),
})
export type NextStep = z.infer<typeof NextStep>

/** Whether a loop's decision was committed. */
export type DecisionResult =
  /** `claims` are the `tool/start` events that the store added after the loop's own. */
  | { status: 'committed'; time: string; claims?: SessionEvent[] }
  /**
   * `missed` may be incomplete, so compare it with `head`. It is empty for the holder, which has
   * already been notified of each event.
   */
  | { status: 'conflict'; head: number; missed: SessionEvent[] }
  /** Another loop holds the session, or it is gone. */
  | { status: 'superseded' }

/**
 * Appends a loop's decision, but only if the log still ends at `basedOn` with that `checksum`. The
 * sender becomes the session's holder.
 */
export const Decide = method<DecisionResult>()(
  STORE,
  'decide',
  z.object({
    session: SessionRef,
    basedOn: Seq,
    checksum: z.int().optional(),
    events: Drafts,
    release: Release.optional(),
    next: NextStep.optional(),
  }),
  'agent-loop',
)

/** Makes the sender the session's holder. False if it has another holder, or no pending work. */
export const HoldSession = method<boolean>()(
  STORE,
  'hold',
  z.object({ session: SessionRef }),
  'agent-loop',
)

/**
 * One delivery of a call to a worker. `token` is unique to it, and `round` counts the resume events
 * that it carried.
 */
export const Delivered = CallRef.extend({ token: z.string(), round: z.int() })

/**
 * A worker's report on a call: its claim, its parking or its result. With no events, it only
 * records that the worker holds the call. `onLoss` stands until the delivery reports another. A
 * result may come with an `offer` to run another call.
 */
export const CallReport = Delivered.extend({
  events: Drafts,
  onLoss: OnLoss.optional(),
  offer: SlotOffer.optional(),
})

/** Commits a report. Returns false if this delivery must not work on the call. */
export const ReportCall = method<boolean>()(STORE, 'report', CallReport, 'tool-executor')

/** The sender has stopped working on a call. The store treats that as it would its loss. */
export const GiveUpCall = method()(STORE, 'report.give-up', Delivered, 'tool-executor')

/** Stores the tool catalog of a worker's pool. */
export const PublishCatalog = method()(STORE, 'catalog.publish', Catalog, 'tool-executor')
/** Returns the tool catalog of every pool. */
export const GetCatalogs = method<Catalog[]>()(STORE, 'catalogs', z.object({}))

/**
 * Stores a blob of a session, and returns its name, which is its SHA-256. A worker that finishes a
 * call during an upgrade from format 1 sends `data`, in base64.
 */
export const PutBlob = method<string>()(
  STORE,
  'blob.put',
  z.union([
    z.object({ session: SessionRef, bytes: z.instanceof(Uint8Array) }),
    z.object({ session: SessionRef, data: z.string() }),
  ]),
)
/** Returns one of a session's blobs, in base64. */
export const GetBlob = method<string>()(
  STORE,
  'blob.get',
  z.object({ session: SessionRef, blob: z.string() }),
)
