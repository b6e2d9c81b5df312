import { DroverError } from '@drover/contracts/errors'
import type { ModelRequest } from '@drover/contracts/llm'
import type { ModelCall } from '@drover/contracts/work'
import type { Lease, StoreClient } from '@drover/plugin'
import { loadConversation } from '@drover/runtime/history'
import { addToChecksum } from '@drover/session/checksum'
import type { Conversation } from '@drover/session/conversation'
import { LRUCache } from 'lru-cache'

interface History {
  conversation: Conversation
  /** The last seq that the conversation includes. `checksum` is the log's checksum at that seq. */
  at: number
  checksum: number
}

/** Long enough for most tool calls, and for the next message of an active chat. */
const TTL_MS = 60_000
/**
 * The real memory use is about double this, since adapters also cache each message's encoded form.
 */
const MAX_BYTES = 128 * 1024 * 1024

/**
 * Caches recent sessions' conversations, so that a step loads only its new events from the store.
 */
export class Histories {
  readonly #store: StoreClient
  readonly #cache: LRUCache<string, History>

  constructor(store: StoreClient, maxBytes = MAX_BYTES) {
    this.#store = store
    this.#cache = new LRUCache({
      maxSize: maxBytes,
      sizeCalculation: ({ conversation }) => conversation.bytes,
      ttl: TTL_MS,
      ttlResolution: 1000,
    })
  }

  /**
   * Builds the model request from the log, up to the call's position. It acquires `lease` before
   * loading a large history.
   */
  async request(call: ModelCall, lease?: Lease): Promise<ModelRequest> {
    const store = lease ? this.#store.metered(lease, 'range') : this.#store
    const { session, at, checkpoint, after, checksums, events, purpose } = call
    // Remove the entry while it changes, so that neither a failure nor another call leaves or sees
    // it half updated.
    const cached = this.#cache.get(session.uid)
    this.#cache.delete(session.uid)
    if (cached && cached.at < after) await this.#catchUp(cached, call, store)
    const isCurrent = cached?.at === after && cached.checksum === checksums?.after
    // The messages that a compaction keeps come before it in the log, so the call's own events are
    // not enough.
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

  /**
   * Applies the events that the cached history lacks, if the checksum shows that they continue it.
   */
  async #catchUp(
    history: History,
    { session, after, checkpoint, checksums }: ModelCall,
    store: StoreClient,
  ): Promise<void> {
    // A compaction has replaced the cached history, so a fresh load reads less.
    if (history.at < checkpoint && checkpoint <= after) return
    const missed = await store.read(session, { after: history.at, until: after })
    const checksum = addToChecksum(history.checksum, missed)
    if (checksum !== checksums?.after) return
    for (const event of missed) history.conversation.apply(event)
    Object.assign(history, { at: after, checksum })
  }
}
