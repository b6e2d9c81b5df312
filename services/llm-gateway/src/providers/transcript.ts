import type { Message, ModelRequest } from '@drover/contracts/llm'
import { BYTES_PER_TOKEN } from '@drover/session/size'
import { type Encoder, hasImage } from './protocol.ts'
import type { Settings } from './settings.ts'
import type { Toolset } from './tools.ts'

/** Room for the next few steps. */
const SPARE_BYTES = 4096

/** A conversation as bytes on the wire. Each step adds its new messages, and nothing is encoded or copied twice. */
export class Transcript {
  readonly settings: Settings
  readonly tools: Toolset
  /** Whether any message holds an image. */
  illustrated = false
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

  /** A rough count, without the images. */
  get tokens(): number {
    return (this.#length - this.#imageBytes) / BYTES_PER_TOKEN
  }

  /** Messages and headers never change once they are listed, so the same objects mean the same bytes. */
  leadsTo({ route, params, system, tools, messages }: ModelRequest): boolean {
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

  /** The body of a request that this leads to. It is valid until the next call. */
  async extend(
    request: ModelRequest,
    loadImages: (message: Message) => Promise<Message>,
  ): Promise<Buffer> {
    const { messages } = request
    for (let index = this.#request.messages.length; index < messages.length; index++) {
      const message = messages[index] as Message
      const illustrated = message.role !== 'assistant' && hasImage(message.content)
      const loaded = illustrated ? await loadImages(message) : message
      if (illustrated) this.#noteImages(loaded)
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
      this.illustrated = true
      this.#imageBytes += part.data?.length ?? 0
    }
  }

  /** Writes after what is kept, and returns where the text ends. */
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
