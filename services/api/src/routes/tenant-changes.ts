import { setTimeout as sleep } from 'node:timers/promises'
import type { Changes } from '@drover/contracts/changes'
import { LRUCache } from 'lru-cache'

const BATCH_MS = 200
/** A batch names at most this many sessions. Past that, it is marked as incomplete. */
const MAX_SESSIONS = 200
const MAX_TYPES = 64
const UNKNOWN: Changes = { items: [], incomplete: true }

interface Reader {
  /** Set if it may see only this end user's sessions. */
  owner: string | undefined
  unread: Changes | undefined
  wake(): void
}

/** Batches the events of one tenant's sessions for all its readers. Each holds one batch at most. */
export class TenantChanges {
  readonly readers = new Set<Reader>()
  readonly #owners: LRUCache<string, { owner?: string }>
  #pending = new Map<string, Set<string>>()
  #incomplete = false
  #flushing = false

  constructor(find: (session: string) => Promise<{ owner?: string }>) {
    this.#owners = new LRUCache<string, { owner?: string }>({
      max: 2000,
      // An id can be used again, by another owner, and the event that says so can be lost.
      ttl: 60_000,
      ignoreFetchAbort: true,
      fetchMethod: async (session) => ({ owner: (await find(session)).owner }),
    })
  }

  add(session: string, type: string): void {
    if (type === 'session/created') this.#owners.delete(session)
    const types = this.#pending.get(session) ?? new Set()
    if (types.size < MAX_TYPES && (types.size > 0 || this.#pending.size < MAX_SESSIONS))
      this.#pending.set(session, types.add(type))
    else this.#incomplete = true
    void this.#flush()
  }

  /** Tells the readers that events may have been missed. */
  lose(): void {
    this.#owners.clear()
    this.#incomplete = true
    void this.#flush()
  }

  async *read(owner: string | undefined, signal: AbortSignal): AsyncGenerator<Changes> {
    const reader: Reader = { owner, unread: UNKNOWN, wake() {} }
    this.readers.add(reader)
    signal.addEventListener('abort', () => reader.wake())
    try {
      while (!signal.aborted) {
        const { unread } = reader
        reader.unread = undefined
        if (unread) yield unread
        else await new Promise<void>((wake) => Object.assign(reader, { wake }))
      }
    } finally {
      this.readers.delete(reader)
    }
  }

  async #flush(): Promise<void> {
    if (this.#flushing) return
    this.#flushing = true
    while (this.#pending.size > 0 || this.#incomplete) {
      await sleep(BATCH_MS)
      const items = [...this.#pending].map(([session, types]) => ({ session, types: [...types] }))
      const incomplete = this.#incomplete
      this.#pending = new Map()
      this.#incomplete = false
      await this.#deliver({ items, incomplete })
    }
    this.#flushing = false
  }

  async #deliver({ items, incomplete }: Changes): Promise<void> {
    const readers = [...this.readers]
    const found = readers.some(({ owner }) => owner)
      ? await Promise.all(
          items.map(({ session }) => this.#owners.fetch(session).catch(() => undefined)),
        )
      : []
    const byOwner = Map.groupBy(items, (_, index) => found[index]?.owner)
    for (const reader of readers) {
      const changes = reader.owner
        ? {
            items: byOwner.get(reader.owner) ?? [],
            incomplete: incomplete || found.includes(undefined),
          }
        : { items, incomplete }
      if (changes.items.length === 0 && !changes.incomplete) continue
      reader.unread = reader.unread ? UNKNOWN : changes
      reader.wake()
    }
  }
}
