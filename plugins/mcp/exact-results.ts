/**
 * Keeps long numbers in MCP results exact. The MCP library reads messages with `JSON.parse`, which
 * rounds them, and accepts no other parser. So before it reads such a result, the exact text of
 * `structuredContent` is copied into `_meta`.
 */
import { hasExactNumber, parseJson } from '@drover/contracts/json'
import { type CallToolResult, type FetchLike, ReadBuffer } from '@modelcontextprotocol/client'
import { createParser } from 'eventsource-parser'

const EXACT = 'drover/structured-json'
const NEWLINE = 10

/** A result's `structuredContent`, with its numbers as the server wrote them. */
export function structuredJson({ structuredContent, _meta }: CallToolResult): string {
  const exact = _meta?.[EXACT]
  return typeof exact === 'string' ? exact : JSON.stringify(structuredContent)
}

function annotate(json: string): string {
  if (!hasExactNumber(json)) return json
  try {
    const messages = parseJson(json)
    for (const { result } of [messages].flat() as { result?: CallToolResult }[]) {
      if (result?.structuredContent !== undefined)
        result._meta = { ...result._meta, [EXACT]: JSON.stringify(result.structuredContent) }
    }
    return JSON.stringify(messages)
  } catch {
    // Not a valid message. The library reports or skips it.
    return json
  }
}

/** Annotates the messages of a stdio server, which sends one on each line. */
export class ExactReadBuffer extends ReadBuffer {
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
      super.append(Buffer.from(`${annotate(Buffer.concat(this.#line).toString().trimEnd())}\n`))
      this.#line = []
      this.#bytes = 0
    }
  }
}

function annotateEvents(): TransformStream<string, string> {
  let parser: ReturnType<typeof createParser>
  return new TransformStream({
    start(output) {
      parser = createParser({
        onRetry: (ms) => output.enqueue(`retry: ${ms}\n\n`),
        onEvent({ id, event = 'message', data }) {
          const lines = annotate(data).replaceAll('\n', '\ndata: ')
          output.enqueue(
            `${id === undefined ? '' : `id: ${id}\n`}event: ${event}\ndata: ${lines}\n\n`,
          )
        },
      })
    },
    transform: (text) => parser.feed(text),
  })
}

/** Annotates the messages of an HTTP server, which answers with JSON or with an event stream. */
export const exactFetch: FetchLike = async (url, init) => {
  const response = await fetch(url, init)
  const type = response.headers.get('content-type')?.toLowerCase()
  if (!response.ok || !response.body) return response
  if (type?.startsWith('application/json'))
    return new Response(annotate(await response.text()), response)
  if (!type?.startsWith('text/event-stream')) return response
  const events = response.body.pipeThrough(new TextDecoderStream()).pipeThrough(annotateEvents())
  return new Response(events.pipeThrough(new TextEncoderStream()), response)
}
