/** Passes each of a server's messages through `repair`, before the MCP library reads it. */
import { type FetchLike, ReadBuffer } from '@modelcontextprotocol/client'
import { createParser } from 'eventsource-parser'
import { repair } from './messages.ts'

const NEWLINE = 10

/** Repairs the messages of a stdio server, which sends one on each line. */
export class RepairingReadBuffer extends ReadBuffer {
  readonly #maxBytes: number
  #line: Buffer[] = []
  #bytes = 0

  constructor(maxBytes: number) {
    super({ maxBufferSize: Infinity })
    this.#maxBytes = maxBytes
  }

  override append(chunk: Buffer): void {
    for (let start = 0, end = 0; start < chunk.length; start = end) {
      end = chunk.indexOf(NEWLINE, start) + 1 || chunk.length
      this.#line.push(chunk.subarray(start, end))
      this.#bytes += end - start
      if (this.#bytes > this.#maxBytes)
        throw new Error(`a message is larger than ${this.#maxBytes} bytes`)
      if (chunk[end - 1] !== NEWLINE) return
      super.append(Buffer.from(`${repair(Buffer.concat(this.#line).toString().trim())}\n`))
      this.#line = []
      this.#bytes = 0
    }
  }
}

function repairEvents(): TransformStream<string, string> {
  let parser: ReturnType<typeof createParser>
  return new TransformStream({
    start(output) {
      parser = createParser({
        onRetry: (ms) => output.enqueue(`retry: ${ms}\n\n`),
        onEvent({ id, event = 'message', data }) {
          const lines = repair(data).replaceAll('\n', '\ndata: ')
          output.enqueue(
            `${id === undefined ? '' : `id: ${id}\n`}event: ${event}\ndata: ${lines}\n\n`,
          )
        },
      })
    },
    transform: (text) => parser.feed(text),
  })
}

/** Repairs the messages of an HTTP server, which answers with JSON or with an event stream. */
export const repairingFetch: FetchLike = async (url, init) => {
  const response = await fetch(url, init)
  const type = response.headers.get('content-type')?.toLowerCase()
  if (!response.ok || !response.body) return response
  if (type?.startsWith('application/json'))
    return new Response(repair(await response.text()), response)
  if (!type?.startsWith('text/event-stream')) return response
  const events = response.body.pipeThrough(new TextDecoderStream()).pipeThrough(repairEvents())
  return new Response(events.pipeThrough(new TextEncoderStream()), response)
}
