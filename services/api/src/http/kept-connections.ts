import type { ServerResponse } from 'node:http'
import type { Socket } from 'node:net'

/**
 * The connections that callers keep alive. Taking a replica out of a load balancer does not end
 * them, and closing one fails any request that is on its way. So a stopping replica goes on
 * answering, and has each caller close its connection after the answer.
 */
export class KeptConnections {
  readonly #lingerMs: number
  /** When each was last used, by `performance.now()`. */
  readonly #usedAt = new Map<Socket, number>()
  #stoppedAt: number | undefined

  constructor(lingerMs: number) {
    this.#lingerMs = lingerMs
  }

  /** Returns false if the replica has been stopping for too long to accept a new connection. */
  admit(socket: Socket, response: ServerResponse): boolean {
    const now = performance.now()
    const isNew = !this.#usedAt.has(socket)
    if (this.#stoppedAt !== undefined) {
      closeAfter(response)
      if (isNew && now > this.#stoppedAt + this.#lingerMs) return false
    }
    if (isNew) socket.once('close', () => this.#usedAt.delete(socket))
    this.#usedAt.set(socket, now)
    response.once('finish', () => {
      if (this.#usedAt.has(socket)) this.#usedAt.set(socket, performance.now())
    })
    return true
  }

  /** Makes these responses, and all later ones, the last on their connections. */
  stop(open: Iterable<ServerResponse>): void {
    this.#stoppedAt = performance.now()
    for (const response of open) closeAfter(response)
  }

  /** Whether a connection is still open that was used within the linger time. */
  get isInUse(): boolean {
    const since = performance.now() - this.#lingerMs
    return this.#usedAt.values().some((usedAt) => usedAt > since)
  }
}

function closeAfter(response: ServerResponse): void {
  if (!response.headersSent) response.setHeader('connection', 'close')
}
