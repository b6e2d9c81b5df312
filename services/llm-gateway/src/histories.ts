import { DroverError } from '@drover/contracts/errors'
import type { ModelRequest } from '@drover/contracts/llm'
import type { ModelCall } from '@drover/contracts/work'
import { upTo } from '@drover/kernel/cache'
import { loadConversation } from '@drover/plugin/history'
import type { StoreClient } from '@drover/plugin/store'
import type { Conversation } from '@drover/session/conversation'
import { LRUCache } from 'lru-cache'

interface History {
  conversation: Conversation
  /** The log position that it stands at. */
  at: number
}

/** Long enough for most tools, and no longer than a loop waits before it lets a session go. */
const KEEP_MS = 30_000

/** The conversations of the turns in progress, so that a step costs what is new in it. Only a cache: the store has it all. */
export class Histories {
  readonly #store: StoreClient
  readonly #cache = new LRUCache<string, History>({ ...upTo(4096), ttl: KEEP_MS, ttlResolution: 1000 })

  constructor(store: StoreClient) {
    this.#store = store
  }

  /** The request that the log stands for at the call's position. */
  async request({ session, at, checkpoint, after, events, purpose }: ModelCall): Promise<ModelRequest> {
    let history = this.#cache.get(session.uid)
    if (!history || history.at < after || history.at > at) {
      // What a compaction keeps lies before it, so the events that came along are not enough by themselves.
      const until = Math.max(after, checkpoint)
      history = { conversation: await loadConversation(this.#store, session, { checkpoint, until }), at: until }
    }
    const { conversation } = history
    for (const event of events) if (event.seq > history.at) conversation.apply(event)
    history.at = at
    this.#cache.set(session.uid, history)
    const request = purpose ? conversation.summaryRequest() : conversation.request()
    if (!request)
      throw new DroverError('INVALID_REQUEST', `the log of session ${session.id} has no request/header before seq ${at}`)
    return request
  }

  forget(uid: string): void {
    this.#cache.delete(uid)
  }

  expire(): void {
    this.#cache.purgeStale()
  }
}
