import type { ImagePart, JsonObject, Part } from '@drover/contracts/content'
import type { Message, ModelRequest } from '@drover/contracts/llm'
import { BYTES_PER_TOKEN, memoryBytes } from '@drover/session/size'
import { leftOut } from './images.ts'
import { type Encoder, hasImage } from './protocol.ts'
import type { Settings } from './settings.ts'
import type { Toolset } from './tools.ts'

/** Room for the next few steps. */
const SPARE_BYTES = 4096

function countImages(messages: readonly Message[]): number {
  let count = 0
  for (const message of messages) {
    if (message.role === 'assistant' || typeof message.content === 'string') continue
    for (const { type } of message.content) if (type === 'image') count++
  }
  return count
}

type LoadImage = (image: ImagePart) => Promise<Part[]>

/**
 * A conversation encoded as a request body. Each step appends its new messages, so nothing is
 * encoded or copied twice.
 */
export class Transcript {
  readonly settings: Settings
  readonly tools: Toolset
  /** The images whose bytes are in the request, numbered from the conversation's first. */
  readonly shownImages: number[] = []
  /** The notes that the model gets in place of an image or beside it, and how often. */
  readonly imageNotes = new Map<string, number>()
  readonly #encoder: Encoder
  #request: ModelRequest
  #bytes: Buffer = Buffer.alloc(0)
  #length = 0
  #imageBytes = 0
  #imageCount = 0
  /** About how many bytes are signatures and encrypted reasoning. */
  #opaqueBytes = 0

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

  /** In bytes. */
  get length(): number {
    return this.#length
  }

  get messageCount(): number {
    return this.#request.messages.length
  }

  /** An estimate of the tokens, not counting images or encrypted reasoning. */
  get tokens(): number {
    return (this.#length - this.#imageBytes - this.#opaqueBytes) / BYTES_PER_TOKEN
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

  /** Whether the request's new images fit without leaving out any that are already encoded. */
  hasRoomFor({ messages }: ModelRequest): boolean {
    const { maxImages } = this.settings
    if (maxImages === undefined) return true
    const added = countImages(messages.slice(this.messageCount))
    return added === 0 || this.#imageCount + added <= maxImages
  }

  /**
   * Appends the request's new messages and returns its body, which is valid until the next call.
   */
  async extend(request: ModelRequest, load: LoadImage): Promise<Buffer> {
    const { messages } = request
    const { maxImages, reasoningFrom = 0 } = this.settings
    const firstShown =
      maxImages === undefined
        ? 0
        : this.#imageCount + countImages(messages.slice(this.messageCount)) - maxImages
    for (let index = this.messageCount; index < messages.length; index++) {
      let message = messages[index] as Message
      if (message.role === 'assistant') {
        if (index < reasoningFrom) message = { ...message, extras: undefined }
      } else if (typeof message.content !== 'string' && hasImage(message.content))
        message = { ...message, content: await this.#show(message.content, firstShown, load) }
      const json = this.#encoder.add(message, messages[index + 1])
      if (message.role === 'assistant' && message.extras)
        this.#opaqueBytes += Math.min(json.length, memoryBytes(message.extras))
      this.#length = this.#write(json)
    }
    this.#request = request
    return this.body()
  }

  /** The body of the latest request, with a `paused` reply at its end if one is given. */
  body(paused?: JsonObject[]): Buffer {
    const end = this.#write(this.#encoder.tail(paused))
    return this.#bytes.subarray(0, end)
  }

  /** Puts each image's bytes in its place or, if it cannot be shown, a note. */
  async #show(content: Part[], firstShown: number, load: LoadImage): Promise<Part[]> {
    const { images, refusedImages } = this.settings
    const parts: Part[] = []
    for (const part of content) {
      if (part.type !== 'image') {
        parts.push(part)
        continue
      }
      const number = this.#imageCount++
      let shown: Part[]
      if (!images) shown = leftOut('this model cannot be shown it')
      else if (refusedImages?.includes(number)) shown = leftOut('the provider refused it')
      else if (number < firstShown) shown = leftOut('this model takes only the latest ones')
      else shown = await load(part)
      parts.push(...shown)
      for (const each of shown) {
        if (each.type === 'image') {
          this.shownImages.push(number)
          this.#imageBytes += each.data?.length ?? 0
        } else this.imageNotes.set(each.text, (this.imageNotes.get(each.text) ?? 0) + 1)
      }
    }
    return parts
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
