import { createHmac } from 'node:crypto'
import type { SessionEvent } from '@drover/contracts/events'
import type { SessionRef } from '@drover/contracts/sessions'
import { GetHeads } from '@drover/contracts/store'
import type { Workspaces } from '@drover/plugin'
import type { StoreClient } from '@drover/runtime/store'
import { LRUCache } from 'lru-cache'

/** A file as a call read or left it. */
export type Seen = { file: string; sha256: string }

/**
 * The facts to log about a file. Its version is a keyed hash: with a plain hash, a reader of the
 * log could test guesses at a password that a policy redacted.
 */
export function factsOf(
  workspaces: Workspaces,
  { file, sha256 }: Seen,
): { file: string; version: string } {
  return {
    file,
    version: createHmac('sha256', workspaces.key()).update(sha256).digest('base64url'),
  }
}

/** What the results after the seq `after` say of files. `newest` is the last of them. */
interface Known {
  after: number
  newest?: Pick<SessionEvent, 'seq' | 'time'>
  files: Map<string, string>
}

/** How many events the first look back covers. Each further one covers twice as many. */
const FIRST_WINDOW = 32

/** What a session's model has seen of its files. It comes from the log, so it holds whichever worker served the call. */
export class SeenFiles {
  readonly #store: StoreClient
  /** A worker reads each result once, and goes back only as far as a file needs. */
  readonly #known = new LRUCache<string, Known>({
    max: 2000,
    ttl: 600_000,
    ttlAutopurge: true,
  })

  constructor(store: StoreClient) {
    this.#store = store
  }

  /** The `version` among the file's facts when it was last read or written. */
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

  /** Adds the new results to what is cached. Undefined if nothing is, or if a failover has lost the newest cached result. */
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
