import type { Message, ModelRequest } from '@drover/contracts/llm'
import { BYTES_PER_TOKEN } from '@drover/session/size'
import { type Encoder, hasImage } from './protocol.ts'
import type { Settings } from './settings.ts'
import type { Toolset } from './tools.ts'

/** Room for the next few steps. */
const SPARE_BYTES = 4096

/**
 * A conversation encoded as a request body. Each step appends its new messages, so nothing is
 * encoded or copied twice.
 */
export class Transcript {
  readonly settings: Settings
  readonly tools: Toolset
  /** Whether any message holds an image. */
  hasImages = false
  readonly #encoder: Encoder
  #request: ModelRequest
  #bytes: Buffer = Buffer.alloc(0)
  #length = 0
  #imageBytes = 0

  constructor(request: ModelRequest, settings: Settings, tools: Toolset, encoder: Encoder) {
    this.settings = settings
    this.tools = tools
    this.#encoder = encoder
    this.#request = { ...request, messages: [] }
    this.#length = this.#write(encoder.head)
  }

  get imageBytes(): number {
    return this.#imageBytes
  }

  /** An estimate of the tokens, not counting images. */
  get tokens(): number {
    return (this.#length - this.#imageBytes) / BYTES_PER_TOKEN
  }

  /**
   * Whether the request only adds messages to this transcript. Messages and headers are immutable,
   * so it compares them by identity.
   */
  isPrefixOf({ route, params, system, tools, messages }: ModelRequest): boolean {
    const last = this.#request
    if (
      last.route !== route ||
      last.params !== params ||
      last.tools !== tools ||
      last.system !== system
    )
      return false
    return last.messages.every((message, index) => message === messages[index])
  }

  /**
   * Appends the request's new messages and returns its body, which is valid until the next call.
   */
  async extend(
    request: ModelRequest,
    loadImages: (message: Message) => Promise<Message>,
  ): Promise<Buffer> {
    const { messages } = request
    for (let index = this.#request.messages.length; index < messages.length; index++) {
      const message = messages[index] as Message
      const hasImages = message.role !== 'assistant' && hasImage(message.content)
      const loaded = hasImages ? await loadImages(message) : message
      if (hasImages) this.#noteImages(loaded)
      this.#length = this.#write(this.#encoder.add(loaded, messages[index + 1]))
    }
    this.#request = request
    const end = this.#write(this.#encoder.tail())
    return this.#bytes.subarray(0, end)
  }

  #noteImages(message: Message): void {
    if (message.role === 'assistant' || typeof message.content === 'string') return
    for (const part of message.content) {
      if (part.type !== 'image') continue
      this.hasImages = true
      this.#imageBytes += part.data?.length ?? 0
    }
  }

  /** Writes text at `#length` without advancing it, and returns where the text ends. */
  #write(text: string): number {
    const end = this.#length + Buffer.byteLength(text)
    if (end > this.#bytes.length) {
      const larger = Buffer.allocUnsafe(Math.ceil(end * 1.5) + SPARE_BYTES)
      this.#bytes.copy(larger, 0, 0, this.#length)
      this.#bytes = larger
    }
    this.#bytes.write(text, this.#length)
    return end
  }
}
