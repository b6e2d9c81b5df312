import { DroverError } from '@drover/contracts/errors'
import type { ModelRequest } from '@drover/contracts/llm'
import type { ModelCall } from '@drover/contracts/work'
import type { StoreClient } from '@drover/plugin/store'
import { CONVERSATION_TYPES, Conversation } from '@drover/session/conversation'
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
  readonly #cache = new LRUCache<string, History>({ max: 4096, ttl: KEEP_MS, ttlResolution: 1000 })

  constructor(store: StoreClient) {
    this.#store = store
  }

  /** The request that the log stands for at the call's position. */
  async request({ session, at, after, events }: ModelCall): Promise<ModelRequest> {
    const cached = this.#cache.get(session.uid)
    const history = cached && cached.at <= at ? cached : { conversation: new Conversation(), at: 0 }
    if (history.at < after) {
      // Taken out while it is read into, since a loop that took over may call for the same session.
      this.#cache.delete(session.uid)
      for await (const page of this.#store.pages(session, { after: history.at, until: after, types: [...CONVERSATION_TYPES] })) {
        for (const event of page) history.conversation.apply(event)
      }
    }
    for (const event of events) if (event.seq > history.at) history.conversation.apply(event)
    history.at = at
    this.#cache.set(session.uid, history)
    const request = history.conversation.request()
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
