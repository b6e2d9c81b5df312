import type { ImagePart, Part } from '@drover/contracts/content'
import { hasCode } from '@drover/contracts/errors'
import { MB } from '@drover/contracts/limits'
import type { LlmCall, StoreClient } from '@drover/plugin'
import { memoryBytes } from '@drover/session/size'
import { LRUCache } from 'lru-cache'
import { fitImage, type ImageRules } from './scaling.ts'

/** What the model gets in place of an image. */
export const leftOut = (why: string): Part[] => [
  { type: 'text', text: `[An image is left out here: ${why}.]` },
]

/** Loads images from the store, with a cache. The log holds only references to them. */
export class Images {
  readonly #store: StoreClient
  readonly #recent = new LRUCache<string, Part[]>({
    maxSize: 64 * MB,
    sizeCalculation: (parts) => memoryBytes(parts),
    ttl: 5 * 60_000,
    ttlAutopurge: true,
  })

  constructor(store: StoreClient) {
    this.#store = store
  }

  /** The image with its bytes, fitted to the rules, or else a note that says why it is missing. */
  async load(image: ImagePart, call: LlmCall, rules: ImageRules): Promise<Part[]> {
    const { blob, mediaType } = image
    const key = `${call.session.uid}/${blob} ${rules.maxImageSide} ${rules.redrawImages}`
    const known = this.#recent.get(key)
    if (known) return known
    const data = blob ? await this.#fetch(blob, call) : image.data
    if (!data) return leftOut('it is no longer stored')
    const parts =
      (await fitImage({ type: 'image', mediaType, data }, rules)) ??
      leftOut('it is damaged, or too large to decode')
    if (blob) this.#recent.set(key, parts)
    return parts
  }

  async #fetch(blob: string, { session, signal }: LlmCall): Promise<string | undefined> {
    try {
      return await this.#store.blob(session, blob, signal)
    } catch (error) {
      if (hasCode(error, 'NOT_FOUND')) return undefined
      throw error
    }
  }
}
