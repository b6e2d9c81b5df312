import type { IncomingHttpHeaders } from 'node:http'
import { StringDecoder } from 'node:string_decoder'
import { InFlight } from '@drover/bus/in-flight'
import { messageOf } from '@drover/contracts/errors'
import { ModelError } from '@drover/contracts/llm'
import { createParser } from 'eventsource-parser'
import type { Dispatcher } from 'undici'
import { ProviderError } from './failures.ts'
import type { Settings } from './settings.ts'

export interface Endpoint {
  origin: string
  path: string
  headers: Record<string, string>
  /** Reads the response, if that has its content type. Otherwise it is server-sent events. */
  frames?: Frames
}

/** A reader of one response in a binary framing. */
export interface Frames {
  readonly contentType: string
  /** Calls `onEvent` for each event that the chunk completes. Throws if the stream is corrupt. */
  feed(chunk: Buffer, onEvent: (payload: string) => void): void
}

type Deadlines = Pick<Settings, 'firstTokenSeconds' | 'silenceSeconds' | 'totalSeconds'>

const MAX_ERROR_BYTES = 64 * 1024
/** Several times the longest reply of any model, at one event for each token. */
const MAX_STREAM_BYTES = 256 * 1024 * 1024
/** How long a response may stay open after its last event, so that its connection can be reused. */
const LINGER_MS = 1000
const TICK_MS = 100

/**
 * One timer checks the timeouts of all open streams. It counts ticks and not time, so a stall of
 * this process does not time out a provider.
 */
const open = new InFlight<EventStream, EventStream>()
let clock: NodeJS.Timeout | undefined

function tick(): void {
  for (const stream of open.values()) stream.age()
  if (open.size > 0) return
  clearInterval(clock)
  clock = undefined
}

/**
 * One POST whose response is server-sent events, read directly from undici's dispatcher. `fetch`
 * and web streams cost several times as much CPU as the rest of a step.
 */
export class EventStream implements Dispatcher.DispatchHandler {
  /** While this is set, pings and comments also show that the reply is alive. */
  heedsPings = false
  readonly #decoder = new StringDecoder()
  readonly #parser = createParser({
    onEvent: ({ event, data }) => {
      // Pings and empty events show that the connection is alive, but not that the model is.
      if (event !== 'ping' && data) this.#add(data)
    },
  })
  readonly #origin: string
  readonly #deadlines: Deadlines
  readonly #signal: AbortSignal
  #frames: Frames | undefined
  #payloads: string[] = []
  #httpError: { status: number; headers: IncomingHttpHeaders } | undefined
  /** The response so far, until an event shows that it is a stream. */
  #body = ''
  #bytes = 0
  #ageMs = 0
  #lastEventAt: number | undefined
  #releasedAt: number | undefined
  #controller: Dispatcher.DispatchController | undefined
  #ended = false
  #error: unknown
  #reader: Omit<PromiseWithResolvers<string[] | undefined>, 'promise'> | undefined

  constructor(
    dispatcher: Dispatcher,
    { origin, path, headers, frames }: Endpoint,
    body: Uint8Array,
    deadlines: Deadlines,
    signal: AbortSignal,
  ) {
    this.#origin = origin
    this.#frames = frames
    this.#deadlines = deadlines
    this.#signal = signal
    signal.throwIfAborted()
    signal.addEventListener('abort', this.#abort)
    open.set(this, this)
    clock ??= setInterval(tick, TICK_MS).unref()
    dispatcher.dispatch({ origin, path, headers, method: 'POST', body }, this)
  }

  /** The payloads that have arrived since the last call. Undefined at the end. */
  next(): Promise<string[] | undefined> {
    return new Promise((resolve, reject) => {
      this.#reader = { resolve, reject }
      this.#wake()
    })
  }

  /**
   * Stops reading. After a `whole` reply the response may end by itself, so that its connection is
   * reused.
   */
  close(whole: boolean): void {
    this.#signal.removeEventListener('abort', this.#abort)
    if (whole) this.#releasedAt = this.#ageMs
    else this.#abort()
  }

  /** Advances the stream's age by one tick, and enforces its timeouts. */
  age(): void {
    const { firstTokenSeconds, silenceSeconds, totalSeconds } = this.#deadlines
    this.#ageMs += TICK_MS
    const past = (seconds: number, since = 0): boolean => this.#ageMs - since > seconds * 1000
    if (this.#releasedAt !== undefined) {
      if (past(LINGER_MS / 1000, this.#releasedAt)) this.#abort()
    } else if (past(totalSeconds))
      this.#timeOut(`the reply took more than ${totalSeconds} s (totalSeconds)`)
    else if (this.#lastEventAt === undefined) {
      if (past(firstTokenSeconds))
        this.#timeOut(`no reply began within ${firstTokenSeconds} s (firstTokenSeconds)`)
    } else if (past(silenceSeconds, this.#lastEventAt))
      this.#timeOut(`the reply stalled for ${silenceSeconds} s (silenceSeconds)`)
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.#controller = controller
    if (this.#ended) controller.abort(new Error('the request was closed'))
  }

  onResponseStart(_: unknown, status: number, headers: IncomingHttpHeaders): void {
    if (status >= 300) this.#httpError = { status, headers }
    if (this.#frames && !headers['content-type']?.startsWith(this.#frames.contentType))
      this.#frames = undefined
  }

  onResponseData(_: unknown, chunk: Buffer): void {
    this.#bytes += chunk.length
    if (this.#frames) this.#readFrames(this.#frames, chunk)
    else this.#readText(this.#decoder.write(chunk))
    if (this.heedsPings && this.#lastEventAt !== undefined) this.#lastEventAt = this.#ageMs
    if (this.#bytes > (this.#httpError ? MAX_ERROR_BYTES : MAX_STREAM_BYTES))
      this.#stop(
        new ModelError({
          code: 'PROVIDER_ERROR',
          message: 'the stream is longer than 256 MB',
          retryable: false,
        }),
      )
    this.#wake()
  }

  onResponseEnd(): void {
    // Some servers end without the blank line that ends their last event.
    this.#parser.feed('\n\n')
    const body = this.#lastEventAt === undefined ? this.#body.trim() : ''
    // Some ignore `stream`, and answer with one JSON object: an error, or the whole reply.
    if (!this.#httpError && body.startsWith('{')) this.#payloads.push(body)
    const message = `${this.#origin} answered with a web page, not a stream. Is the base URL right?`
    this.#end(
      body.startsWith('<')
        ? new ModelError({ code: 'PROVIDER_ERROR', message, retryable: false })
        : undefined,
    )
  }

  onResponseError(_: unknown, error: Error & { code?: string }): void {
    if (this.#ended) return
    const cause = `${messageOf(error)}${error.cause ? `: ${messageOf(error.cause)}` : ''}`
    const retryable = !/CERT|SIGNATURE|INVALID_ARG/.test(`${error.code}`)
    this.#end(
      new ModelError({
        code: 'NETWORK',
        message: `the connection to ${this.#origin} failed: ${cause}`,
        retryable,
      }),
    )
  }

  #readText(text: string): void {
    if (!this.#httpError) this.#parser.feed(text)
    if (this.#lastEventAt === undefined) this.#body += text
  }

  #readFrames(frames: Frames, chunk: Buffer): void {
    try {
      frames.feed(chunk, (payload) => this.#add(payload))
    } catch (error) {
      const message = `the stream is corrupt: ${messageOf(error)}`
      this.#stop(new ModelError({ code: 'TRUNCATED', message, retryable: true }))
    }
  }

  #add(payload: string): void {
    this.#payloads.push(payload)
    this.#lastEventAt = this.#ageMs
  }

  readonly #abort = (): void => {
    if (!this.#ended) this.#stop(new Error('the request was closed'))
  }

  #timeOut(message: string): void {
    this.#stop(new ModelError({ code: 'TIMEOUT', message, retryable: true }))
  }

  #stop(error: Error): void {
    this.#end(error)
    this.#controller?.abort(error)
  }

  /** An HTTP error status is reported as such, even if reading its body failed. */
  #end(error: unknown): void {
    if (this.#ended) return
    this.#ended = true
    this.#error = this.#httpError
      ? new ProviderError(this.#body, this.#httpError.status, this.#httpError.headers)
      : error
    open.delete(this)
    this.#wake()
  }

  /** Answers a waiting `next`, if there is anything to tell. */
  #wake(): void {
    const reader = this.#reader
    if (!reader || (this.#payloads.length === 0 && !this.#ended)) return
    this.#reader = undefined
    if (this.#payloads.length > 0) reader.resolve(this.#payloads.splice(0))
    else if (this.#error) reader.reject(this.#error)
    else reader.resolve(undefined)
  }
}
