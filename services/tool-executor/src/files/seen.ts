import type { SessionRef } from '@drover/contracts/sessions'
import type { StoreClient } from '@drover/plugin/store'
import { LRUCache } from 'lru-cache'

/** A file as a call read or left it. */
export type Seen = { file: string; sha256: string }

/** What a session's model has seen of its files. It comes from the log, so it holds whichever worker served the call. */
export class SeenFiles {
  readonly #store: StoreClient
  /** A worker reads each result once. */
  readonly #known = new LRUCache<string, { seq: number; files: Map<string, string> }>({
    max: 2000,
    ttl: 600_000,
    ttlAutopurge: true,
  })

  constructor(store: StoreClient) {
    this.#store = store
  }

  /** The `version` among the file's facts when it was last read or written. */
  async versionOf(session: SessionRef, path: string): Promise<string | undefined> {
    const known = this.#known.get(session.uid) ?? { seq: 0, files: new Map() }
    for await (const page of this.#store.pages(session, { after: known.seq, types: ['tool/result'] })) {
      for (const event of page) {
        if (event.type !== 'tool/result' || event.seq <= known.seq) continue
        const { file, version } = event.data.facts ?? {}
        if (!event.data.isError && typeof file === 'string' && typeof version === 'string') known.files.set(file, version)
        known.seq = event.seq
      }
    }
    this.#known.set(session.uid, known)
    return known.files.get(path)
  }
}
