import type { Context } from '@deepseek-ai/cordis'
import type { Bus } from '@drover/bus/bus'
import { InFlight } from '@drover/bus/in-flight'
import { stamp } from '@drover/contracts/events'
import type { SessionInfo } from '@drover/contracts/sessions'
import type { FilesOutcome, FilesRefusal } from '@drover/contracts/workspaces'
import { upTo } from '@drover/kernel/cache'
import type { Host } from '@drover/kernel/host'
import type * as Api from '@drover/plugin/store'
import {
  type CallAnswer,
  type Commit,
  type Ledger,
  type Persistence,
  type Receipt,
  type SessionRecord,
  type SessionWrite,
  stateOf,
} from '@drover/plugin/store'
import { addToChecksum } from '@drover/session/checksum'
import { LRUCache } from 'lru-cache'
import { assertAnswerable, writerAfter } from '../work/lanes.ts'
import { CachedSession } from './cached-session.ts'
import { rowOf, titleAfter } from './event-rows.ts'
import {
  answerOperation,
  apply as applyRules,
  EMPTY_LEDGER,
  type Operation,
  type Refusal,
} from './ledger.ts'
import { holdersOf } from './pending.ts'

/** The context of the store's own rows, which use more of the journal than plugins can. */
export type StoreContext = { journal: SessionJournal } & Context

export interface WriteRequest extends Omit<Api.WriteRequest, 'operation'> {
  operation: Operation
  /**
   * Called if the session belongs to another lane. True moves it here, and false refuses the write
   * as `superseded`. See `work/lanes.ts`.
   */
  adopt?(record: SessionRecord): boolean
}

/** The outcome of a write, in more detail than plugins get. */
export type WriteResult =
  | ({ status: 'committed' } & Commit)
  | { status: Refusal; ledger: Ledger }
  | Extract<Api.Written, { status: 'repeated' | 'gone' }>
  | FilesRefusal

/** What the sender of a write's files is told. */
export function outcomeOf(written: WriteResult): FilesOutcome {
  if (written.status === 'moved' || written.status === 'revoked') return written
  return { status: written.status === 'committed' ? 'committed' : 'closed' }
}

interface Queued {
  request: WriteRequest
  resolve(written: WriteResult): void
  reject(error: unknown): void
}

/** `time` is when the cached record was written. A session that is not stored yet has none. */
interface CacheEntry {
  session: CachedSession
  time?: string
}

/**
 * The write path of all sessions. A write loads the session's record, applies the ledger's rules to
 * it, and commits the new record together with its events and jobs.
 *
 * Writes to one session run in order, and those that queue up share a commit. The queue and the
 * cache only save work: a commit succeeds only against the stored version, whatever other replicas
 * do.
 */
export class SessionJournal implements Api.Journal {
  readonly #persistence: Persistence
  readonly #bus: Bus
  readonly #host: Host
  /** Holds running sessions only. The expiry removes those that have moved to another replica. */
  readonly #cache = new LRUCache<string, CacheEntry>({
    ...upTo(20_000),
    ttl: 60_000,
    ttlResolution: 1000,
  })
  readonly #queues = new InFlight<string, Queued[]>()

  constructor({ persistence, bus, host }: Context) {
    this.#bus = bus
    this.#persistence = persistence
    this.#host = host
  }

  create(info: SessionInfo, request: WriteRequest): Promise<WriteResult> {
    const writer = this.#host.address
    const record = { info, version: 0, writer, title: '', ledger: EMPTY_LEDGER, relayed: 0 }
    this.#cache.set(info.uid, { session: new CachedSession(this.#persistence, record) })
    return this.write(info.uid, request)
  }

  write(uid: string, request: WriteRequest): Promise<WriteResult> {
    return new Promise((resolve, reject) => {
      const queued = { request, resolve, reject }
      if (this.#queues.get(uid)?.push(queued)) return
      const queue = [queued]
      this.#queues.set(uid, queue)
      // The results of parallel calls often arrive in one message. This lets them share a commit.
      queueMicrotask(() => void this.#drain(uid, queue))
    })
  }

  async answer(uid: string, answer: CallAnswer, receipts?: Receipt[]): Promise<WriteResult> {
    const operation = answerOperation(answer)
    return this.write(uid, { operation, key: `${operation.event.type}:${answer.callId}`, receipts })
  }

  assertAnswerable(record: SessionRecord, callId: string): Promise<void> {
    return assertAnswerable(this.#bus, record, callId)
  }

  infoIfRunning(uid: string): SessionInfo | undefined {
    return this.#cache.peek(uid)?.session.record.info
  }

  /** Reads the session's record from the database, never from the cache. */
  async load(uid: string): Promise<CachedSession | undefined> {
    const readAt = performance.now()
    const record = await this.#persistence.load(uid)
    if (!record) return undefined
    const session = new CachedSession(this.#persistence, record, readAt)
    const cached = this.#cache.peek(uid)
    if (cached) session.reuseEvents(cached.session)
    return session
  }

  async #drain(uid: string, queue: Queued[]): Promise<void> {
    while (queue.length > 0) {
      // A key, a receipt or files can fail the whole commit, so such a request is written alone.
      const firstAlone = queue.findIndex(
        ({ request: { key, receipts, files } }) => (key ?? receipts ?? files) !== undefined,
      )
      const batch = queue.splice(0, firstAlone < 0 ? queue.length : Math.max(firstAlone, 1))
      try {
        let cached = this.#cache.get(uid)
        while (!(await this.#attempt(uid, batch, cached))) cached = undefined
      } catch (error) {
        this.#cache.delete(uid)
        for (const { reject } of batch) reject(error)
      }
    }
    this.#queues.delete(uid)
  }

  /** A cached record that turns out to be current stays cached, with the events that it has read. */
  async #reload(uid: string): Promise<CachedSession | undefined> {
    const session = await this.load(uid)
    if (session?.record.version !== this.#cache.peek(uid)?.session.record.version)
      this.#cache.delete(uid)
    return session
  }

  /** Tries to commit a batch. Returns false if the record was stale, and must be loaded again. */
  async #attempt(uid: string, batch: Queued[], cached?: CacheEntry): Promise<boolean> {
    const session = cached?.session ?? (await this.#reload(uid))
    const settle = (written: WriteResult): true => {
      for (const { resolve } of batch) resolve(written)
      return true
    }
    if (!session) return settle({ status: 'gone' })
    const stored = session.record
    const { key, receipts = [], files } = batch[0]?.request ?? {}
    const seq = key && stored.version > 0 ? await this.#persistence.findKey(uid, key) : undefined
    if (seq) return settle({ status: 'repeated', seq })

    const time = now()
    let record: SessionRecord = stored
    const outcomes = batch.map(({ request }): WriteResult | Error => {
      try {
        const outcome = this.#plan(session, record, request, time)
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
        receipts,
        jobs: [],
        files: files && { ...files, turn: await turnOf(session) },
      }
      for (const { rows, jobs } of commits) {
        for (const row of rows) write.events.push(row)
        for (const job of jobs) write.jobs.push(job)
      }
      if (!(await this.#persistence.commit(write))) {
        // A cached record may be what failed, and the stored one may refuse the request itself.
        if (files && cached) return false
        const refusal = files && (await this.#persistence.checkFiles(stored.info.tenant, files))
        if (refusal) return settle(refusal)
        if (stored.version > 0 && write.receipts.length === 0) return false
        this.#cache.delete(uid)
        return settle({ status: 'gone' })
      }
      for (const commit of commits) {
        session.advance(commit.after, commit.events)
        this.#host.hooks.notify('store/committed', undefined, commit)
      }
      if (write.state === 'running') this.#cache.set(uid, { session, time })
      else this.#cache.delete(uid)
    } else if (cached && stored.version > 0) {
      // Never refuse on a cached record. The stored one may be newer or, after a failover, older.
      return false
    }
    for (const [index, outcome] of outcomes.entries()) {
      if (outcome instanceof Error) batch[index]?.reject(outcome)
      else batch[index]?.resolve(outcome)
    }
    return true
  }

  /** Works out what a request would write on top of `before`. It stores nothing. */
  #plan(
    session: CachedSession,
    before: SessionRecord,
    request: WriteRequest,
    time: string,
  ): WriteResult {
    const { operation } = request
    const writer = writerAfter(before, this.#host.address, request.adopt)
    if (!writer) return { status: 'superseded', ledger: before.ledger }
    const change = applyRules(before.ledger, operation, Date.now())
    if (typeof change === 'string') return { status: change, ledger: before.ledger }
    const { info } = before
    const events = stamp(change.events, info.id, before.ledger.head, time)
    const rows = events.map((event, index) =>
      rowOf(event, index === events.length - 1 ? request.key : undefined),
    )
    const after: SessionRecord = {
      ...before,
      version: session.record.version + 1,
      writer,
      title: titleAfter(change.events, before.title),
      ledger:
        events.length > 0
          ? { ...change.ledger, checksum: addToChecksum(before.ledger.checksum ?? 0, events) }
          : change.ledger,
    }
    let jobs = request.jobs ?? []
    for (const listener of this.#host.hooks.listeners('store/before-commit')) {
      const added = listener(events, info, operation, change.ledger)
      if (added) jobs = jobs.concat(added)
    }
    return { status: 'committed', session, operation, before, after, time, events, rows, jobs }
  }
}

async function turnOf(session: CachedSession): Promise<number | undefined> {
  const { turn } = session.record.ledger
  return turn ? (await session.eventAt<'turn/start'>(turn)).data.turn : undefined
}

let clock = { ms: 0, text: '' }

/**
 * Caches the formatted time. Formatting costs as much as serializing an event, and the writes of a
 * batch mostly share one millisecond.
 */
function now(): string {
  const ms = Date.now()
  if (ms !== clock.ms) clock = { ms, text: new Date(ms).toISOString() }
  return clock.text
}

export const inject = ['bus', 'persistence']

export function apply(ctx: Context): void {
  ctx.provide('journal', new SessionJournal(ctx))
}
