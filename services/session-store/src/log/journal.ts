import type { Context } from '@deepseek-ai/cordis'
import { InFlight } from '@drover/bus/in-flight'
import { textOf } from '@drover/contracts/content'
import { DroverError } from '@drover/contracts/errors'
import { type EventDraft, type SessionEvent, stamp } from '@drover/contracts/events'
import { LIMITS } from '@drover/contracts/limits'
import type { SessionInfo } from '@drover/contracts/sessions'
import { upTo } from '@drover/kernel/cache'
import type { Host } from '@drover/kernel/host'
import type {
  EventRow,
  Job,
  Ledger,
  Persistence,
  Receipt,
  SessionRecord,
  SessionWrite,
} from '@drover/plugin/persistence'
import { addToChecksum } from '@drover/session/checksum'
import { LRUCache } from 'lru-cache'
import { Entry } from './entry.ts'
import {
  apply as applyRules,
  EMPTY_LEDGER,
  holdersOf,
  type Operation,
  type Refusal,
  stateOf,
} from './ledger.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    journal: Journal
  }

  interface Events {
    /** Before a commit, and again if it must be redone. Returns the jobs that are to commit with these events. */
    'store/before-commit'(
      events: readonly SessionEvent[],
      session: SessionInfo,
      operation: Operation,
      after: Ledger,
    ): Job[] | undefined
    /** After a commit, on the replica that made it. A crash may skip it: what must happen is a job. */
    'store/committed'(commit: Commit): void
  }
}

export interface WriteRequest {
  /** A function is called with the record as it stands when the write is made. It may throw. */
  operation: Operation | ((record: SessionRecord) => Operation)
  /** Goes on the last event. If the session already has an event with this key, nothing is written. */
  key?: string
  receipts?: Receipt[]
  jobs?: Job[]
  /** Moves the session to this replica's lane. */
  adopt?: boolean
}

/** One operation, committed. */
export interface Commit {
  entry: Entry
  operation: Operation
  before: SessionRecord
  after: SessionRecord
  time: string
  events: SessionEvent[]
  /** The same events, as they were stored. */
  rows: EventRow[]
  jobs: Job[]
}

export type Written =
  | ({ status: 'committed' } & Commit)
  | { status: 'repeated'; seq: number }
  | { status: Refusal; ledger: Ledger }
  /** The session does not exist, or a name or receipt that the write needed has been taken. */
  | { status: 'gone' }

interface Queued {
  request: WriteRequest
  resolve(written: Written): void
  reject(error: unknown): void
}

/** `time` is that of the write that stored the entry's record. A session that is not stored yet has none. */
interface Cached {
  entry: Entry
  time?: string
}

const TITLE_LENGTH = 80

export const keys = {
  result: (callId: string): string => `r:${callId}`,
  finished: (run: string): string => `finished:${run}`,
}

/**
 * Every write to every session. Writes to one session take turns, and those that wait commit together.
 * Nothing here is needed for safety: the stored version decides each write, whatever other replicas do.
 */
export class Journal {
  readonly #persistence: Persistence
  readonly #host: Host
  /** Running sessions only. The expiry is for those that have moved to another replica. */
  readonly #entries = new LRUCache<string, Cached>({
    ...upTo(20_000),
    ttl: 60_000,
    ttlResolution: 1000,
  })
  readonly #queues = new InFlight<string, Queued[]>()

  constructor(persistence: Persistence, host: Host) {
    this.#persistence = persistence
    this.#host = host
  }

  create(info: SessionInfo, request: WriteRequest): Promise<Written> {
    const { lane, address } = this.#host
    this.#entries.set(info.uid, {
      entry: new Entry(this.#persistence, {
        info,
        version: 0,
        lane,
        keeper: address,
        title: '',
        ledger: EMPTY_LEDGER,
        relayed: 0,
      }),
    })
    return this.write(info.uid, request)
  }

  write(uid: string, request: WriteRequest): Promise<Written> {
    return new Promise((resolve, reject) => {
      const queued = { request, resolve, reject }
      if (this.#queues.get(uid)?.push(queued)) return
      const queue = [queued]
      this.#queues.set(uid, queue)
      void this.#work(uid, queue)
    })
  }

  /** The session as it is stored now. */
  async load(uid: string): Promise<Entry | undefined> {
    const readAt = performance.now()
    const record = await this.#persistence.load(uid)
    return record && new Entry(this.#persistence, record, readAt)
  }

  async #work(uid: string, queue: Queued[]): Promise<void> {
    while (queue.length > 0) {
      // A request that can fail for a reason of its own is written alone.
      const special = queue.findIndex(
        ({ request: { key, receipts } }) => key !== undefined || receipts !== undefined,
      )
      const batch = queue.splice(0, special < 0 ? queue.length : Math.max(special, 1))
      try {
        while (!(await this.#attempt(uid, batch))) this.#entries.delete(uid)
      } catch (error) {
        this.#entries.delete(uid)
        for (const { reject } of batch) reject(error)
      }
    }
    this.#queues.delete(uid)
  }

  /** False if what it knew of the session turned out to be stale. */
  async #attempt(uid: string, batch: Queued[]): Promise<boolean> {
    const cached = this.#entries.get(uid)
    const entry = cached?.entry ?? (await this.load(uid))
    const settle = (written: Written): true => {
      for (const { resolve } of batch) resolve(written)
      return true
    }
    if (!entry) return settle({ status: 'gone' })
    const stored = entry.record
    const key = batch[0]?.request.key
    const seq = key && stored.version > 0 ? await this.#persistence.findKey(uid, key) : undefined
    if (seq) return settle({ status: 'repeated', seq })

    const time = now()
    let record: SessionRecord = stored
    const outcomes = batch.map(({ request }): Written | Error => {
      try {
        const outcome = this.#plan(entry, record, request, time)
        if (outcome.status === 'committed') record = outcome.after
        return outcome
      } catch (error) {
        return error as Error
      }
    })
    const commits = outcomes.filter((outcome) => 'after' in outcome)
    if (commits.length > 0) {
      const write: SessionWrite = {
        record,
        state: stateOf(record.ledger),
        holders: holdersOf(record.ledger),
        time,
        previousTime: cached?.time,
        events: [],
        receipts: batch[0]?.request.receipts ?? [],
        jobs: [],
      }
      for (const { rows, jobs } of commits) {
        for (const row of rows) write.events.push(row)
        for (const job of jobs) write.jobs.push(job)
      }
      if (!(await this.#persistence.commit(write))) {
        if (stored.version > 0 && write.receipts.length === 0) return false
        this.#entries.delete(uid)
        return settle({ status: 'gone' })
      }
      for (const commit of commits) {
        entry.advance(commit.after, commit.events)
        this.#host.hooks.notify('store/committed', undefined, commit)
      }
      if (write.state === 'running') this.#entries.set(uid, { entry, time })
      else this.#entries.delete(uid)
    } else if (cached && stored.version > 0) {
      // A refusal may rest only on the stored record: after a failover, that can even be older than the cached one.
      return false
    }
    for (const [index, outcome] of outcomes.entries()) {
      if (outcome instanceof Error) batch[index]?.reject(outcome)
      else batch[index]?.resolve(outcome)
    }
    return true
  }

  #plan(entry: Entry, before: SessionRecord, request: WriteRequest, time: string): Written {
    const operation =
      typeof request.operation === 'function' ? request.operation(before) : request.operation
    const change = applyRules(before.ledger, operation)
    if (typeof change === 'string') return { status: change, ledger: before.ledger }
    const { info } = before
    const events = stamp(change.events, info.id, before.ledger.head, time)
    const rows = events.map((event, index) =>
      rowOf(event, index === events.length - 1 ? request.key : undefined),
    )
    const after: SessionRecord = {
      ...before,
      version: entry.record.version + 1,
      lane: request.adopt ? this.#host.lane : before.lane,
      title: before.title || titleOf(change.events),
      ledger:
        events.length > 0
          ? { ...change.ledger, checksum: addToChecksum(before.ledger.checksum ?? 0, events) }
          : change.ledger,
    }
    // A store of another lane does not watch this session's work, so it must not pass for its keeper.
    if (after.lane === this.#host.lane) after.keeper = this.#host.address
    let jobs = request.jobs ?? []
    for (const owe of this.#host.hooks.listeners('store/before-commit')) {
      const owed = owe(events, info, operation, change.ledger)
      if (owed) jobs = jobs.concat(owed)
    }
    return { status: 'committed', entry, operation, before, after, time, events, rows, jobs }
  }
}

let clock = { ms: 0, text: '' }

/** Writing a time out costs as much as writing an event, and a batch's writes mostly share their millisecond. */
function now(): string {
  const ms = Date.now()
  if (ms !== clock.ms) clock = { ms, text: new Date(ms).toISOString() }
  return clock.text
}

function rowOf(event: SessionEvent, key: string | undefined): EventRow {
  const data = JSON.stringify(event.data)
  if (data.length > LIMITS.eventBytes)
    throw new DroverError(
      'TOO_LARGE',
      `${event.type} is larger than the ${LIMITS.eventBytes} bytes that an event may have`,
    )
  if (event.type === 'tool/result') key = keys.result(event.data.callId)
  if (event.type === 'run/finished') key = keys.finished(event.data.id)
  return { seq: event.seq, type: event.type, key, data }
}

export function titleOf(events: readonly EventDraft[]): string {
  const message = events.find((event) => event.type === 'inbox/added')
  if (!message) return ''
  const start = textOf(message.data.content)
    .trimStart()
    .slice(0, 4 * TITLE_LENGTH)
  return start
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .slice(0, TITLE_LENGTH)
    .toWellFormed()
}

export const inject = ['persistence']

export function apply(ctx: Context): void {
  ctx.provide('journal', new Journal(ctx.persistence, ctx.host))
}
