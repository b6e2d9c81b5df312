import { DroverError } from '@drover/contracts/errors'
import type { ModelRequest } from '@drover/contracts/llm'
import type { ModelCall } from '@drover/contracts/work'
import type { Lease } from '@drover/kernel/byte-budget'
import { loadConversation } from '@drover/runtime/history'
import type { StoreClient } from '@drover/runtime/store'
import { addToChecksum } from '@drover/session/checksum'
import type { Conversation } from '@drover/session/conversation'
import { LRUCache } from 'lru-cache'

interface History {
  conversation: Conversation
  /** The log position that it stands at, and the log's checksum there. */
  at: number
  checksum: number
}

/** Long enough for most tools, and for the next message of a lively chat. */
const KEEP_MS = 60_000
/** Adapters cache each message's wire form for as long as it is here, which about doubles this. */
const MAX_BYTES = 128 * 1024 * 1024

/** Recent sessions' conversations, so that a step or a turn costs what is new in it. Only a cache: the store has it all. */
export class Histories {
  readonly #store: StoreClient
  readonly #cache: LRUCache<string, History>

  constructor(store: StoreClient, maxBytes = MAX_BYTES) {
    this.#store = store
    this.#cache = new LRUCache({
      maxSize: maxBytes,
      sizeCalculation: ({ conversation }) => conversation.bytes,
      ttl: KEEP_MS,
      ttlResolution: 1000,
    })
  }

  /** The request that the log stands for at the call's position. `lease` is acquired before much is loaded. */
  async request(call: ModelCall, lease?: Lease): Promise<ModelRequest> {
    const store = lease ? this.#store.metered(lease, 'range') : this.#store
    const { session, at, checkpoint, after, checksums, events, purpose } = call
    // It leaves the cache while it changes, so that neither a failure nor another call can meet it half done.
    const cached = this.#cache.get(session.uid)
    this.#cache.delete(session.uid)
    if (cached && cached.at < after) await this.#catchUp(cached, call, store)
    const isCurrent = cached?.at === after && cached.checksum === checksums?.after
    // What a compaction keeps lies before it, so the events that came along are not enough by themselves.
    const until = isCurrent ? after : Math.max(after, checkpoint)
    const conversation = isCurrent
      ? cached.conversation
      : await loadConversation(store, session, { checkpoint, until })
    for (const event of events) if (event.seq > until) conversation.apply(event)
    if (checksums) this.#cache.set(session.uid, { conversation, at, checksum: checksums.at })
    const request = purpose ? conversation.summaryRequest() : conversation.request()
    if (!request)
      throw new DroverError(
        'INVALID_REQUEST',
        `the log of session ${session.id} has no request/header before seq ${at}`,
      )
    return request
  }

  forget(uid: string): void {
    this.#cache.delete(uid)
  }

  expire(): void {
    this.#cache.purgeStale()
  }

  /** Applies what the history lacks, once the checksum has shown that those events follow from it. */
  async #catchUp(
    history: History,
    { session, after, checkpoint, checksums }: ModelCall,
    store: StoreClient,
  ): Promise<void> {
    // A compaction has replaced it, so loading afresh reads less.
    if (history.at < checkpoint && checkpoint <= after) return
    const missed = await store.read(session, { after: history.at, until: after })
    const checksum = addToChecksum(history.checksum, missed)
    if (checksum !== checksums?.after) return
    for (const event of missed) history.conversation.apply(event)
    Object.assign(history, { at: after, checksum })
  }
}
