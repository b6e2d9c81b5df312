import { createHmac, randomUUID } from 'node:crypto'
import type { SessionEvent } from '@drover/contracts/events'
import type { SessionRef } from '@drover/contracts/sessions'
import { GetHeads } from '@drover/contracts/store'
import { AgreeOnSetting } from '@drover/contracts/workspaces'
import type { StoreClient } from '@drover/plugin'
import { LRUCache } from 'lru-cache'

/** The facts that a result logs about the file that its call read or wrote. */
export type Seen = { file: string; version: string }

/**
 * Returns a function that gives the version of a file's content. That is a keyed hash: with a plain
 * hash, a reader of the log could test guesses at a password that a policy redacted.
 */
export function versioner(store: StoreClient): (sha256: string) => Promise<string> {
  let secret: string | undefined
  return async (sha256) => {
    const proposal = randomUUID()
    secret ??= (await store.ask(undefined, AgreeOnSetting, { name: 'key', proposal })) ?? proposal
    return createHmac('sha256', secret).update(sha256).digest('base64url')
  }
}

/**
 * The file versions in the tool results after the seq `after`. `newest` is the last such result.
 */
interface Known {
  after: number
  newest?: Pick<SessionEvent, 'seq' | 'time'>
  files: Map<string, string>
}

/** How many events the first backward read covers. Each further read covers twice as many. */
const FIRST_WINDOW = 32

/**
 * Finds which version of a file a session's model last saw. It reads the log, so the answer is the
 * same on every worker.
 */
export class SeenFiles {
  readonly #store: StoreClient
  /** A cache by session, so that each result is read once, and only as far back as needed. */
  readonly #known = new LRUCache<string, Known>({
    max: 2000,
    ttl: 600_000,
    ttlAutopurge: true,
  })

  constructor(store: StoreClient) {
    this.#store = store
  }

  /** The file's `version` fact from when it was last read or written. */
  async versionOf(session: SessionRef, path: string): Promise<string | undefined> {
    const known: Known = (await this.#update(session)) ?? {
      after: await this.#head(session),
      files: new Map(),
    }
    for (let window = FIRST_WINDOW; !known.files.has(path) && known.after > 0; window *= 2) {
      const older: Known = { after: Math.max(0, known.after - window), files: new Map() }
      for await (const event of this.#results(session, older.after, known.after)) note(older, event)
      for (const [file, version] of older.files)
        if (!known.files.has(file)) known.files.set(file, version)
      known.after = older.after
      known.newest ??= older.newest
    }
    this.#known.set(session.uid, known)
    return known.files.get(path)
  }

  /**
   * Adds new results to the cached entry. Returns undefined if there is no entry, or if a database
   * failover has lost its newest result.
   */
  async #update(session: SessionRef): Promise<Known | undefined> {
    const known = this.#known.get(session.uid)
    if (!known?.newest) return undefined
    const { seq, time } = known.newest
    let isIntact = false
    for await (const event of this.#results(session, seq - 1)) {
      isIntact ||= event.seq === seq && event.time === time
      if (!isIntact) break
      note(known, event)
    }
    return isIntact ? known : undefined
  }

  async #head(session: SessionRef): Promise<number> {
    return (await this.#store.ask(session, GetHeads, { uids: [session.uid] }))[session.uid] ?? 0
  }

  async *#results(
    session: SessionRef,
    after: number,
    until?: number,
  ): AsyncGenerator<SessionEvent<'tool/result'>> {
    for await (const page of this.#store.pages(session, { after, until, types: ['tool/result'] }))
      yield* page as SessionEvent<'tool/result'>[]
  }
}

function note(known: Known, { seq, time, data }: SessionEvent<'tool/result'>): void {
  const { file, version } = data.facts ?? {}
  if (!data.isError && typeof file === 'string' && typeof version === 'string')
    known.files.set(file, version)
  known.newest = { seq, time }
}
