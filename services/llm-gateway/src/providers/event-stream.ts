import type { IncomingHttpHeaders } from 'node:http'
import { StringDecoder } from 'node:string_decoder'
import { createParser } from 'eventsource-parser'
import type { Dispatcher } from 'undici'

export interface Endpoint {
  origin: string
  path: string
  headers: Record<string, string>
}

export class HttpError extends Error {
  readonly status: number
  readonly headers: IncomingHttpHeaders

  constructor(status: number, headers: IncomingHttpHeaders, body: string) {
    super(body)
    this.status = status
    this.headers = headers
  }
}

/**
 * One POST whose reply is server-sent events, read straight off the socket. Going through `fetch` and web
 * streams costs several times what all the rest of a step does.
 */
export class EventStream implements Dispatcher.DispatchHandler {
  readonly #decoder = new StringDecoder()
  readonly #parser = createParser({ onEvent: ({ data }) => this.#payloads.push(data) })
  readonly #signal: AbortSignal
  #payloads: string[] = []
  #refusal: HttpError | undefined
  #controller: Dispatcher.DispatchController | undefined
  #ended = false
  #error: unknown
  #rouse: (() => void) | undefined

  constructor(dispatcher: Dispatcher, { origin, path, headers }: Endpoint, body: Uint8Array, signal: AbortSignal) {
    this.#signal = signal
    signal.throwIfAborted()
    signal.addEventListener('abort', this.close)
    dispatcher.dispatch({ origin, path, headers, method: 'POST', body }, this)
  }

  /** The payloads that have arrived since the last call. Undefined at the end. */
  async next(): Promise<string[] | undefined> {
    while (this.#payloads.length === 0 && !this.#ended) {
      await new Promise<void>((resolve) => {
        this.#rouse = resolve
      })
    }
    if (this.#payloads.length > 0) return this.#payloads.splice(0)
    if (this.#error) throw this.#error
    return undefined
  }

  readonly close = (): void => {
    this.#signal.removeEventListener('abort', this.close)
    if (this.#ended) return
    const error = new Error('the request was closed')
    this.#end(error)
    this.#controller?.abort(error)
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.#controller = controller
    if (this.#ended) controller.abort(new Error('the request was closed'))
  }

  onResponseStart(_: unknown, status: number, headers: IncomingHttpHeaders): void {
    if (status >= 300) this.#refusal = new HttpError(status, headers, '')
  }

  onResponseData(_: unknown, chunk: Buffer): void {
    const text = this.#decoder.write(chunk)
    if (this.#refusal) this.#refusal.message += text
    else this.#parser.feed(text)
    this.#rouse?.()
  }

  onResponseEnd(): void {
    this.#end(this.#refusal)
  }

  onResponseError(_: unknown, error: Error): void {
    this.#end(error)
  }

  #end(error: unknown): void {
    this.#ended = true
    this.#error ??= error
    this.#rouse?.()
  }
}
