import type { Part } from '@drover/contracts/content'
import { hasCode } from '@drover/contracts/errors'
import type { Message } from '@drover/contracts/llm'
import type { LlmCall, StoreClient } from '@drover/plugin'
import { LRUCache } from 'lru-cache'

const note = (why: string): Part => ({ type: 'text', text: `[An image is left out here: ${why}.]` })

/** Loads images from the store, with a cache. The log holds only references to them. */
export class Images {
  readonly #store: StoreClient
  readonly #recent = new LRUCache<string, string>({
    maxSize: 64 * 1024 * 1024,
    sizeCalculation: (data) => data.length + 1,
    ttl: 5 * 60_000,
    ttlAutopurge: true,
  })

  constructor(store: StoreClient) {
    this.#store = store
  }

  /** The message with each image's bytes or, if they cannot be shown, a note in its place. */
  async load(message: Message, call: LlmCall, shown: boolean): Promise<Message> {
    if (message.role === 'assistant' || typeof message.content === 'string') return message
    const content: Part[] = []
    for (const part of message.content) {
      if (part.type !== 'image') content.push(part)
      else if (!shown) content.push(note('this model cannot be shown it'))
      else {
        const data = part.blob ? await this.#fetch(part.blob, call) : part.data
        content.push(
          data
            ? { type: 'image', mediaType: part.mediaType, data }
            : note('it is no longer stored'),
        )
      }
    }
    return { ...message, content }
  }

  async #fetch(blob: string, { session, signal }: LlmCall): Promise<string | undefined> {
    const key = `${session.uid}/${blob}`
    try {
      const data = this.#recent.get(key) ?? (await this.#store.blob(session, blob, signal))
      this.#recent.set(key, data)
      return data
    } catch (error) {
      if (hasCode(error, 'NOT_FOUND')) return undefined
      throw error
    }
  }
}
