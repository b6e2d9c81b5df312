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
import type { Wait } from '@drover/contracts/waiting'
import type { QueuedToolCall } from '@drover/contracts/work'

declare module '@deepseek-ai/cordis' {
  interface Context {
    /** In session-store only. */
    persistence: Persistence
  }
}

/** A tool call that has no result yet. */
export interface OpenCall {
  id: string
  /** Of its `tool/call`. */
  seq: number
  pool: string
  state: 'queued' | 'claimed' | 'parked'
  /** The seqs of what it was parked for, and of the answers. */
  resume: readonly number[]
  deliveries: number
  /** How many workers were lost while they had it. */
  losses?: number
  /** While it is parked: `approval`, or the kind that the tool gave. */
  awaits?: string
  /** The JSON of the answer that it was parked for. No policy has seen it yet, so it is kept here and in no event. */
  answer?: string
  worker?: Address
  token?: string
  cancelled?: true
}

/** The work that a session is owed. It commits with the events that cause or close it. */
export interface Ledger {
  head: number
  /** Tells this log from one that had other events at the same seqs before a failover lost them. */
  checksum?: number
  /** The seqs of the latest compaction, of the open turn's start and of the latest reply. 0 for none. */
  checkpoint: number
  turn: number
  reply: number
  /** The seq of the latest `turn/end`, if its snapshot can be trusted. An imported one cannot. */
  ended?: number
  /** How many messages wait to be claimed. */
  inbox: number
  /** Their size. It may be too high, until the inbox is next empty. */
  inboxBytes?: number
  /** The session has used the turn that it was admitted for. While other tenants wait, its next one must queue. */
  spent?: true
  /** `backlog`: a loop is owed a look, once the session is admitted. */
  wake: 'none' | 'backlog' | 'pending'
  /** The loop that has it. */
  holder?: Address
  /** Why the last loop let go of the open turn, if that was not for its calls. */
  waitsFor?: Wait
  calls: readonly OpenCall[]
  /** The loops that were lost in a row, with no tool at work, before any of them had appended an event. */
  losses?: number
  /** A run has come from the bus, so the session's runs are owed replies there. */
  replies?: true
}

export interface SessionRecord {
  info: SessionInfo
  /** Goes up with each write. 0 for a session that is not stored yet. */
  version: number
  lane: string
  /** The store that wrote last, and so is the one to dispatch. */
  keeper: Address
  title: string
  ledger: Ledger
  /** The last seq known to be on the event stream. */
  relayed: number
}

/** Proof that a request was accepted, under a key that is unique in its tenant. */
export interface Receipt {
  key: string
  fingerprint: string
}

/** Work for the store itself, done at least once, at or after `due` (epoch milliseconds). */
export interface Job {
  kind: string
  payload?: unknown
  due?: number
}

export interface DueJob extends Job {
  id: string
  uid: string
  tenant: string
  /** 1 on the first try. */
  attempt: number
}

export interface EventRow {
  seq: number
  type: string
  /** Unique in the session. */
  key: string | undefined
  /** JSON. */
  data: string
}

/** All of it commits or none of it, and only if the stored version is one below the record's. */
export interface SessionWrite {
  record: SessionRecord
  state: SessionState
  /** The loop and workers that the session's work depends on. */
  holders: readonly Address[]
  time: string
  /** Set if the record came from a cache: the `time` of the write that stored it. A failover can make a version repeat, so this must match too. */
  previousTime?: string
  events: EventRow[]
  receipts: Receipt[]
  jobs: Job[]
}

export interface Census {
  tenant: string
  /** Keepers and holders. */
  addresses: Address[]
  sessions: number
}

/** What the event stream is known to have stored. */
export interface StreamMark {
  /** Goes up when the stream is found to have lost something. */
  epoch: number
  /** Tells a stream from one of the same name that was made later. */
  id: string
  /** The highest sequence that it has acknowledged. */
  seq: number
}

/** Sessions that meet every condition given. */
export interface SessionSelection {
  tenant?: string
  id?: string
  /** Written to at this time or later. */
  since?: Date
  /** With events past this sequence of the stream. */
  beyond?: number
}

/** How far each session's events have been copied to the event stream. */
export interface RelayCursors {
  /** Some of the sessions whose events have not all been relayed `ms` after their last write. */
  unrelayed(ms: number, selection?: SessionSelection): Promise<SessionRecord[]>
  /**
   * Moves each cursor to `to`, unless it stands before `from`, and returns where they stand. It may leave
   * sessions out, and leaves out all if the mark's epoch has passed.
   */
  markRelayed(
    advances: readonly { uid: string; from: number; to: number }[],
    mark: StreamMark,
  ): Promise<Map<string, number>>
  /** Moves cursors back to the start, and returns how many. */
  rewind(selection: SessionSelection): Promise<number>
  streamMark(): Promise<StreamMark>
  /** False, with nothing changed, if the stored id or seq is no longer that of `known`. The epoch never goes down. */
  replaceStreamMark(known: StreamMark, mark: StreamMark): Promise<boolean>
}

/** Where session-store keeps the truth. A method throws UNAVAILABLE when trying again may work. */
export interface Persistence extends RelayCursors {
  /** False if another write got there first, or took the session's name or a receipt's key. */
  commit(write: SessionWrite): Promise<boolean>
  load(uid: string): Promise<SessionRecord | undefined>
  find(name: SessionName): Promise<{ info: SessionInfo; summary: SessionSummary } | undefined>
  findReceipt(
    tenant: string,
    key: string,
  ): Promise<{ fingerprint: string; uid: string } | undefined>
  /** The seq of the session's event with that key. */
  findKey(uid: string, key: string): Promise<number | undefined>
  /** `own` leaves out the events that a fork inherits. A session that has been erased has no events. */
  read(
    session: { uid: string; id: string },
    options: ReadOptions & { newestFirst?: boolean; own?: boolean },
  ): Promise<EventPage>
  heads(uids: readonly string[]): Promise<Record<string, number>>
  list(tenant: string, query: SessionQuery): Promise<Page<SessionSummary, string>>

  /** The running sessions of a lane, counted by whom they depend on. */
  census(lane: string): Promise<Census[]>
  dependingOn(lane: string, address: Address): Promise<string[]>
  /** Running sessions that have had no write for `ms`: those of one keeper, or all. */
  overdue(lane: string, keeper: Address | undefined, ms: number): Promise<SessionRecord[]>
  /** The calls that wait for a worker of the pool, in each tenant's `sessions` sessions that have waited longest. */
  waitingCalls(lane: string, pool: string, sessions: number): Promise<QueuedToolCall[]>
  /** How many sessions wait for admission, by tenant. */
  backlog(lane: string): Promise<Map<string, number>>
  /** The uids of those that have waited longest. */
  nextInBacklog(lane: string, tenant: string, count: number): Promise<string[]>

  /** The latest that each pool published. */
  catalogs(lane: string): Promise<Catalog[]>
  putCatalog(lane: string, catalog: Catalog): Promise<void>
  dropCatalogs(lane: string): Promise<void>
  putBlob(session: { tenant: string; uid: string }, name: string, bytes: Uint8Array): Promise<void>
  getBlob(session: { tenant: string; uid: string }, name: string): Promise<Uint8Array | undefined>
}
