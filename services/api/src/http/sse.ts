import { once } from 'node:events'
import type { OutgoingHttpHeaders } from 'node:http'
import type { Writable } from 'node:stream'
import type {} from '@drover/plugin/http'
import type { FastifyReply } from 'fastify'

/** Proxies cut a connection that has been silent for a minute. */
const HEARTBEAT_MS = 15_000

/** Sends each item's text once the client has taken the one before, and ends when they do or `signal` aborts. */
export async function sendEventStream<Item = string>(
  reply: FastifyReply,
  items: AsyncIterable<Item>,
  signal: AbortSignal,
  textOf: (item: Item) => string = String,
): Promise<void> {
  const { raw } = reply.hijack()
  raw.writeHead(200, {
    ...(reply.getHeaders() as OutgoingHttpHeaders),
    'content-type': 'text/event-stream; charset=utf-8',
    'cache-control': 'no-cache, no-transform',
    'x-accel-buffering': 'no',
    // A client that resumes after a drain must not come back on this socket, to this replica.
    connection: 'close',
  })
  raw.flushHeaders()
  // A response makes four buffered writes of each chunk, which costs as much as the rest of a delta's way through this service.
  const sink: Writable = (raw.chunkedEncoding && raw.socket) || raw
  const write = (text: string): boolean =>
    text === '' ||
    sink.write(sink === raw ? text : `${Buffer.byteLength(text).toString(16)}\r\n${text}\r\n`)
  const { lease } = reply
  const send = (item: Item): Promise<void> | undefined => {
    const text = textOf(item)
    const release = lease?.cover(text.length)
    return write(text) ? void release?.() : once(sink, 'drain', { signal }).then(release)
  }
  const heartbeat = setInterval(() => sink.writableNeedDrain || write(':\n\n'), HEARTBEAT_MS)
  try {
    for await (const item of items) await send(item)
  } catch {
    // The status is sent, so ending is the only way to say it. The client resumes from its last id.
  } finally {
    clearInterval(heartbeat)
    if (sink.writableNeedDrain) raw.destroy()
    else raw.end()
  }
}
