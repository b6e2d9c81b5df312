import type { IncomingMessage, ServerResponse } from 'node:http'
import type { Socket } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import { DroverError, hasCode } from '@drover/contracts/errors'
import type { Identity } from '@drover/contracts/http'
import type { FastifyReply } from 'fastify'
import { tokenOf } from './authentication.ts'
import { KeptConnections } from './kept-connections.ts'

const DRAIN_POLL_MS = 10

/** A request whose handler has asked for a signal, because it waits or streams. */
interface WaitingRequest {
  controller: AbortController
  token: string | undefined
}

/** The requests in progress. It aborts their waits, and lets a shutdown wait for them. */
export class OpenRequests {
  readonly #responses = new Set<ServerResponse>()
  readonly #waiting = new Map<ServerResponse, WaitingRequest>()
  readonly #connections: KeptConnections

  constructor(lingerMs: number) {
    this.#connections = new KeptConnections(lingerMs)
  }

  /** Returns false if it is too late in a shutdown to serve the request. */
  add(request: IncomingMessage, response: ServerResponse): boolean {
    if (!this.#connections.admit(request.socket, response)) return false
    if (!response.socket) closeWith(request.socket, response)
    this.#responses.add(response)
    response.once('close', () => this.#responses.delete(response))
    return true
  }

  /** Implements `Http.signalOf`. */
  signalOf({ raw, request }: FastifyReply): AbortSignal {
    if (raw.destroyed) return AbortSignal.abort(stopping())
    const known = this.#waiting.get(raw)
    if (known) return known.controller.signal
    const controller = new AbortController()
    this.#waiting.set(raw, { controller, token: tokenOf(request) })
    raw.once('close', () => {
      this.#waiting.delete(raw)
      if (!raw.writableFinished) controller.abort(stopping())
    })
    return controller.signal
  }

  /** Aborts the waiting requests whose token is no longer accepted. */
  async abortUnauthorized(
    authenticate: (token: string) => Promise<Identity | undefined>,
  ): Promise<void> {
    for (const [token, requests] of Map.groupBy(this.#waiting.values(), ({ token }) => token)) {
      // An expired token is refused with an error. Any other error is an outage, and ends nothing.
      if (!token || (await authenticate(token).catch((error) => !hasCode(error, 'UNAUTHORIZED'))))
        continue
      const message = 'the API key is no longer valid. Work that was accepted continues'
      for (const { controller } of requests)
        controller.abort(new DroverError('UNAUTHORIZED', message))
    }
  }

  /**
   * Resolves once every response has closed, and no connection is in use. At the deadline, it
   * aborts the requests that wait.
   */
  async drain(deadline: AbortSignal): Promise<void> {
    this.#connections.stop(this.#responses)
    while (this.#responses.size > 0 || (this.#connections.isInUse && !deadline.aborted)) {
      if (deadline.aborted)
        for (const { controller } of this.#waiting.values()) controller.abort(stopping())
      await sleep(DRAIN_POLL_MS)
    }
  }
}

function stopping(): DroverError {
  return new DroverError(
    'UNAVAILABLE',
    'this replica is stopping. Work that was accepted continues: repeat the request',
  )
}

/**
 * Closes a pipelined response when its socket closes. Node never closes a response that is still
 * queued behind another, so its memory would never be released.
 */
function closeWith(socket: Socket, response: ServerResponse): void {
  const close = (): void => void response.destroy().emit('close')
  socket.setMaxListeners(0).once('close', close)
  response.once('socket', () => socket.off('close', close))
}
