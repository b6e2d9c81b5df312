import { once } from 'node:events'
import type { FastifyReply } from 'fastify'

/** Proxies cut a connection that has been silent for a minute. */
const HEARTBEAT_MS = 15_000

/** Sends each string as it is, once the client has taken the one before, and ends when they do or `signal` aborts. */
export async function sendEventStream(reply: FastifyReply, frames: AsyncIterable<string>, signal: AbortSignal): Promise<void> {
  const { raw } = reply.hijack()
  raw.writeHead(200, {
    'content-type': 'text/event-stream; charset=utf-8',
    'cache-control': 'no-cache, no-transform',
    'x-accel-buffering': 'no',
    // A client that resumes after a drain must not come back on this socket, to this replica.
    connection: 'close',
  })
  raw.flushHeaders()
  const heartbeat = setInterval(() => raw.writableNeedDrain || raw.write(':\n\n'), HEARTBEAT_MS)
  try {
    for await (const frame of frames) if (!raw.write(frame)) await once(raw, 'drain', { signal })
  } catch {
    // The status is sent, so ending is the only way to say it. The client resumes from its last id.
  } finally {
    clearInterval(heartbeat)
    if (raw.writableNeedDrain) raw.destroy()
    else raw.end()
  }
}
