import { MB } from '@drover/contracts/limits'
import { EventStreamCodec } from '@smithy/core/event-streams'
import type { Frames } from '../event-stream.ts'
import { parseObject } from '../protocol.ts'

const textOf = (bytes: Uint8Array): string => Buffer.from(bytes).toString()
const codec = new EventStreamCodec(textOf, (text) => Buffer.from(text))

/** The format's own limit. A larger length means that the stream is corrupt. */
const MAX_FRAME_BYTES = 25 * MB
const LENGTH_BYTES = 4

/** The HTTP status of each exception that must not be taken for a fault of the server. */
const STATUSES: Record<string, number | undefined> = {
  validationException: 400,
  modelTimeoutException: 408,
  throttlingException: 429,
}

/** The Messages event in a frame. An exception becomes an `error` event. */
function eventIn(frame: Uint8Array): string | undefined {
  const { headers, body } = codec.decode(frame)
  const header = (name: string): string | undefined => headers[name]?.value.toString()
  const { bytes, message = header(':error-message') } = parseObject(textOf(body)) ?? {}
  if (header(':message-type') !== 'event') {
    const type = header(':exception-type') ?? header(':error-code') ?? 'exception'
    const error = { type, status: STATUSES[type], message: message ?? type }
    return JSON.stringify({ type: 'error', error })
  }
  if (typeof bytes !== 'string') return undefined
  const event = Buffer.from(bytes, 'base64').toString()
  return /^\{\s*"type":\s*"ping"/.test(event) ? undefined : event
}

/** Reads AWS's binary event stream: frames that start with their length, and have checksums. */
export class BedrockFrames implements Frames {
  readonly contentType = 'application/vnd.amazon.eventstream'
  #pending: Buffer[] = []
  #size = 0
  /** How many bytes the next frame needs, as far as is known. */
  #needed = LENGTH_BYTES

  feed(chunk: Buffer, onEvent: (payload: string) => void): void {
    this.#pending.push(chunk)
    this.#size += chunk.length
    if (this.#size < this.#needed) return
    let rest = Buffer.concat(this.#pending)
    for (;;) {
      this.#needed = rest.length < LENGTH_BYTES ? LENGTH_BYTES : rest.readUInt32BE()
      if (this.#needed > MAX_FRAME_BYTES) throw new Error(`a frame claims ${this.#needed} bytes`)
      if (rest.length < this.#needed) break
      const event = eventIn(rest.subarray(0, this.#needed))
      if (event) onEvent(event)
      rest = rest.subarray(this.#needed)
    }
    this.#pending = [rest]
    this.#size = rest.length
  }
}
