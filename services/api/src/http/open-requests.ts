import type { IncomingMessage, ServerResponse } from 'node:http'
import type { Socket } from 'node:net'
import { DroverError } from '@drover/contracts/errors'
import type { Identity } from '@drover/contracts/http'
import type { FastifyReply } from 'fastify'
import { tokenOf } from './authentication.ts'

/** A request whose handler has asked for a signal, because it waits or streams. */
interface WaitingRequest {
  controller: AbortController
  token: string | undefined
}

/** The requests in progress. It aborts their waits, and lets a shutdown wait for them. */
export class OpenRequests {
  readonly #responses = new Set<ServerResponse>()
  readonly #waiting = new Map<ServerResponse, WaitingRequest>()

  add(request: IncomingMessage, response: ServerResponse): void {
    if (!response.socket) closeWith(request.socket, response)
    this.#responses.add(response)
    response.once('close', () => this.#responses.delete(response))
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
      if (!token || (await authenticate(token))) continue
      const message = 'the API key is no longer valid. Work that was accepted continues'
      for (const { controller } of requests)
        controller.abort(new DroverError('UNAUTHORIZED', message))
    }
  }

  /** Resolves once every open response has closed. At the deadline, it aborts those that wait. */
  async drain(deadline: AbortSignal): Promise<void> {
    deadline.addEventListener('abort', () => {
      for (const { controller } of this.#waiting.values()) controller.abort(stopping())
    })
    await Promise.all(
      [...this.#responses].map(
        (response) => new Promise((resolve) => response.once('close', resolve)),
      ),
    )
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
