import { DroverError } from '@drover/contracts/errors'
import type { EventType, SessionEvent } from '@drover/contracts/events'
import { parseJson } from '@drover/contracts/json'
import type {
  Page,
  SessionInfo,
  SessionName,
  SessionQuery,
  SessionState,
  SessionSummary,
} from '@drover/contracts/sessions'
import type { EventPage, ReadOptions } from '@drover/contracts/store'
import type { Address } from '@drover/contracts/subjects'
import type { Catalog } from '@drover/contracts/tools'
import type { QueuedToolCall } from '@drover/contracts/work'
import type { FilesRefusal } from '@drover/contracts/workspaces'
import type { Job } from './jobs.ts'
import type { Receipt, SessionRecord } from './records.ts'
import type { FilesWrite } from './workspaces.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    /** Reads sessions and their events. In session-store only. */
    persistence: Persistence
  }
}

/** An event as it is stored. */
export interface EventRow {
  seq: number
  type: string
  /** An idempotency key, unique in the session. */
  key: string | undefined
  /** The event's data, as JSON. */
  data: string
}

/**
 * One atomic write to a session. It commits only if the stored version is one below
 * `record.version`.
 */
export interface SessionWrite {
  record: SessionRecord
  state: SessionState
  /** The loop and the workers that hold the session's work. */
  holders: readonly Address[]
  /** When the write was made, in ISO 8601. */
  time: string
  /**
   * Set if the record came from a cache: the `time` of the write that stored it. It must match too,
   * because a failover can make a version number repeat.
   */
  previousTime?: string
  events: EventRow[]
  receipts: Receipt[]
  jobs: Job[]
  /** The write also needs their draft to be live, and their base to be current. */
  files?: FilesWrite & { turn: number | undefined }
}

/** A call that waits for a worker. `workspace` is the key of the workspace, if the call uses it. */
export type WaitingCall = QueuedToolCall & { workspace?: string }

/** The number of a tenant's running sessions that depend on the same replicas. */
export interface RunningGroup {
  tenant: string
  /** The store that wrote last, and the loop and workers that hold the work. */
  addresses: Address[]
  sessions: number
}

/** The last known position of the event stream. It shows when the stream has lost events. */
export interface StreamMark {
  /** Goes up each time the stream is found to have lost events. */
  epoch: number
  /** Tells this stream from a later one of the same name. */
  id: string
  /** The highest stream sequence that JetStream has acknowledged. */
  seq: number
}

/** Selects the sessions that meet every condition given. */
export interface SessionSelection {
  tenant?: string
  id?: string
  /** Sessions that were written to at this time or later. */
  since?: Date
  /** Sessions that have events past this stream sequence. */
  beyond?: number
}

/** Tracks how far each session's events have been copied to the event stream. */
export interface RelayCursors {
  /** Some of the sessions that still have unrelayed events `ms` after their last write. */
  unrelayed(ms: number, selection?: SessionSelection): Promise<SessionRecord[]>
  /**
   * Moves each cursor to `to`, unless it is before `from`, and returns the cursors by uid. It may
   * skip some sessions, and skips all of them if the mark's epoch is out of date.
   */
  markRelayed(
    advances: readonly { uid: string; from: number; to: number }[],
    mark: StreamMark,
  ): Promise<Map<string, number>>
  /** Moves the selected sessions' cursors back to the start, and returns how many it moved. */
  rewind(selection: SessionSelection): Promise<number>
  streamMark(): Promise<StreamMark>
  /**
   * Replaces the mark, but never lowers its epoch. Returns false and changes nothing if the stored
   * id or seq differs from that of `known`.
   */
  replaceStreamMark(known: StreamMark, mark: StreamMark): Promise<boolean>
}

/**
 * The storage of sessions. Plugins use it to read, and write through `ctx.intake` or `ctx.journal`.
 * It does not check who may see a session. Each method throws UNAVAILABLE when a retry may work.
 *
 * The methods for pending work and catalogs cover only this deployment, or only this `drover run`.
 */
export interface Persistence extends RelayCursors {
  /**
   * Returns false if another write came first, or took the session's id or a receipt's key, or if
   * the write's files are refused.
   */
  commit(write: SessionWrite): Promise<boolean>
  /** Why a commit of these files would be refused now, if it would. */
  checkFiles(tenant: string, files: FilesWrite): Promise<FilesRefusal | undefined>
  /** The session with this uid, or undefined if there is none or it was erased. */
  load(uid: string): Promise<SessionRecord | undefined>
  /** The session that has this id in the tenant now. */
  find(name: SessionName): Promise<{ info: SessionInfo; summary: SessionSummary } | undefined>
  /** The receipt with this key, and the uid of the session that its request wrote to. */
  findReceipt(
    tenant: string,
    key: string,
  ): Promise<{ fingerprint: string; uid: string } | undefined>
  /** The seq of the session's event that has this idempotency key. */
  findKey(uid: string, key: string): Promise<number | undefined>
  /**
   * One page of events, oldest first, as JSON. `newestFirst` takes the page from the end of the
   * range, and `own` leaves out the events that a fork inherits. An erased session has no events.
   */
  read(
    session: { uid: string; id: string },
    options: ReadOptions & { newestFirst?: boolean; own?: boolean },
  ): Promise<EventPage>
  /** The seq of each session's last event, by uid. */
  heads(uids: readonly string[]): Promise<Record<string, number>>
  /** One page of a tenant's sessions. It ignores `q`. */
  list(tenant: string, query: SessionQuery): Promise<Page<SessionSummary, string>>

  /** Counts the running sessions, grouped by tenant and by the replicas that they depend on. */
  countRunning(): Promise<RunningGroup[]>
  /** The uids of the running sessions that depend on this replica. */
  dependingOn(address: Address): Promise<string[]>
  /**
   * Running sessions with no write for `ms`. With `writer`, only those that it wrote last. With
   * `part`, only one of `count` parts of about equal size. A session is always in the same part.
   */
  stalled(
    ms: number,
    writer?: Address,
    part?: { index: number; count: number },
  ): Promise<SessionRecord[]>
  /**
   * The calls that wait for a worker of the pool. For each tenant it covers at most `sessions`
   * sessions, those that have waited longest.
   */
  waitingCalls(pool: string, sessions: number): Promise<WaitingCall[]>
  /** How many sessions wait for admission, by tenant. */
  backlog(): Promise<Map<string, number>>
  /** The uids of the tenant's sessions that have waited longest for admission. */
  nextInBacklog(tenant: string, count: number): Promise<string[]>

  /** The latest tool catalog of each pool. */
  catalogs(): Promise<Catalog[]>
  putCatalog(catalog: Catalog): Promise<void>
  dropCatalogs(): Promise<void>
  /** Stores bytes that are too large for an event. It does nothing if the name is taken. */
  putBlob(session: { tenant: string; uid: string }, name: string, bytes: Uint8Array): Promise<void>
  getBlob(session: { tenant: string; uid: string }, name: string): Promise<Uint8Array | undefined>
  /** The names of a session's blobs. For a fork, `getBlob` may refuse some of its source's. */
  listBlobs(session: { tenant: string; uid: string }): Promise<string[]>
}

/** Which events `readEvents` yields. */
export interface EventQuery<Type extends EventType> {
  /** Only events after this seq. */
  after?: number
  /** Only events up to and including this seq. */
  until?: number
  types?: readonly Type[]
  newestFirst?: boolean
  /** The most events to fetch at a time. Set it low if you will stop early. */
  pageSize?: number
}

/**
 * Yields a session's events, and fetches them a page at a time.
 *
 * @example
 * for await (const { data } of readEvents(ctx.persistence, session, { types: ['turn/end'] }))
 *   tokens += data.usage.outputTokens
 */
export async function* readEvents<Type extends EventType = EventType>(
  persistence: Persistence,
  session: { uid: string; id: string },
  { after, until, types, newestFirst, pageSize: limit }: EventQuery<Type> = {},
): AsyncGenerator<SessionEvent<Type>, undefined> {
  const filter = { types: types && [...types], newestFirst, limit }
  for (;;) {
    const page = await persistence.read(session, { ...filter, after, until })
    const events = parseJson<SessionEvent<Type>[]>(page.json)
    yield* newestFirst ? events.toReversed() : events
    if (newestFirst && events[0]) until = events[0].seq - 1
    else if (!newestFirst && page.next !== null) after = page.next
    else return
  }
}

/** The session's newest event of this type. With `until`, the newest up to that seq. */
export async function lastEvent<Type extends EventType>(
  persistence: Persistence,
  session: { uid: string; id: string },
  type: Type,
  until?: number,
): Promise<SessionEvent<Type> | undefined> {
  const query = { until, types: [type], newestFirst: true, pageSize: 1 }
  return (await readEvents(persistence, session, query).next()).value
}

/** The error for a session that does not exist, or that the caller may not see. */
export function noSuchSession({ id }: Pick<SessionName, 'id'>): DroverError {
  return new DroverError('SESSION_NOT_FOUND', `there is no session "${id}"`)
}
