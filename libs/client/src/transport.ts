import type { Problem } from '@drover/contracts/http'
import { parseJson } from '@drover/contracts/json'
import type { Page } from '@drover/contracts/sessions'
import { USER_ID, USER_ID_RULE } from '@drover/contracts/user-id'
import { createParser } from 'eventsource-parser'

/** How a `Drover` client connects. */
export interface ClientOptions {
  /** The server's base URL, such as `http://127.0.0.1:3080`. */
  url: string
  /** An API key, or a function that returns the current token. It is called for every attempt. */
  key: string | (() => string | Promise<string>)
  /** The end user to act for, with an API key. Every call then sees only that user's data. */
  user?: string
  /**
   * How long to retry while Drover is unreachable or overloaded, in milliseconds. Default: 60,000.
   */
  retryMs?: number
  /** A replacement for the global `fetch`. */
  fetch?: typeof fetch
}

/** Options that every request accepts. */
export interface RequestOptions {
  /** Aborts the request and its retries. */
  signal?: AbortSignal
  /**
   * POST requests with the same key take effect only once. By default each call generates a key,
   * which makes its own retries safe.
   */
  idempotencyKey?: string
}

/** The parts of a request to any route. */
export interface Request extends RequestOptions {
  /** Query parameters. Those that are undefined are left out. */
  query?: Record<string, string | number | undefined>
  /** A body to send as JSON. */
  json?: unknown
  /** A raw body. It is ignored if `json` is set. */
  body?: Blob | Uint8Array<ArrayBuffer> | string
  /** Extra headers. They override the client's own. */
  headers?: Record<string, string>
}

/** A request failed: Drover rejected it, or could not be reached. */
export class ApiError extends Error {
  /** The HTTP status, or 0 if Drover could not be reached. */
  readonly status: number
  /** A stable error code. It is `UNAVAILABLE` if Drover could not be reached. */
  readonly code: Problem['code']

  constructor(
    { status, code, detail }: Pick<Problem, 'status' | 'code' | 'detail'>,
    options?: ErrorOptions,
  ) {
    super(detail, options)
    this.name = 'ApiError'
    this.status = status
    this.code = code
  }
}

/** The server sends a heartbeat every 15 s, so a stream that is silent this long is broken. */
const SILENCE_MS = 40_000

const MIN_POLL_MS = 20
const MAX_POLL_MS = 1000

const RETRYABLE_STATUSES = [0, 502, 503, 504]

/** `crypto.randomUUID` is missing from pages that are not served over TLS. */
export function randomKey(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) =>
    byte.toString(16).padStart(2, '0'),
  ).join('')
}

/** Resolves after `ms`, or as soon as the signal aborts. It never rejects. */
export function pause(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const done = (): void => {
      clearTimeout(timer)
      signal?.removeEventListener('abort', done)
      resolve()
    }
    const timer = setTimeout(done, ms)
    signal?.addEventListener('abort', done)
  })
}

/**
 * Polls a run or a rerun. The time between requests is a fifth of the time so far, which bounds how
 * late the end is noticed. A request that has waited on the server is followed at once.
 */
export async function untilFinished<Result extends { status: string }>(
  read: () => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result & { status: 'finished' }> {
  for (const start = performance.now(); ; ) {
    const askedAt = performance.now()
    const result = await read()
    if (result.status === 'finished') return { ...result, status: 'finished' }
    const ms = Math.min(Math.max((askedAt - start) / 5, MIN_POLL_MS), MAX_POLL_MS)
    await pause(Math.max(0, askedAt + ms - performance.now()), signal)
  }
}

async function errorOf(response: Response): Promise<ApiError> {
  const { status, statusText } = response
  const text = await response.text()
  const isProblem = response.headers.get('content-type')?.includes('problem+json')
  return new ApiError(
    isProblem
      ? JSON.parse(text)
      : { status, code: 'UNAVAILABLE', detail: `${response.url} answered ${status} ${statusText}` },
  )
}

/** Sends authenticated HTTP requests, and retries them without repeating their effects. */
export class Transport {
  readonly #options: ClientOptions

  constructor(options: ClientOptions) {
    // `url` and `key` often come from environment variables, which may be unset despite the types.
    if (!/^https?:\/\//i.test(options.url))
      throw new TypeError(
        `Drover's url must start with http:// or https://, and is ${JSON.stringify(options.url)}`,
      )
    if (options.key === undefined) throw new TypeError("Drover's key is missing")
    // HTTP trims a header and may drop an empty one. Either would change whom the client acts for.
    if (options.user !== undefined && !USER_ID.test(options.user))
      throw new TypeError(
        `the end user's id ${USER_ID_RULE}, and is ${JSON.stringify(options.user)}`,
      )
    this.#options = options
  }

  json<Result>(method: string, path: string, request?: Request): Promise<Result> {
    return this.send(
      method,
      path,
      request,
      async (response) =>
        (response.status === 204 ? undefined : parseJson(await response.text())) as Result,
    )
  }

  /**
   * Collects a list's items from all its pages, up to `limit`. Without `pageSize`, the pages have
   * the route's default size.
   */
  async all<Item>(
    path: string,
    { pageSize, ...request }: Request & { pageSize?: number } = {},
    limit = Infinity,
  ): Promise<Item[]> {
    const items: Item[] = []
    for (let after: string | null | undefined; after !== null && items.length < limit; ) {
      const wanted = pageSize && Math.min(pageSize, Math.ceil(limit - items.length))
      const page: Page<Item, string> = await this.json('GET', path, {
        ...request,
        query: { ...request.query, limit: wanted, after },
      })
      items.push(...page.items)
      after = page.next ?? null
    }
    return items.slice(0, limit)
  }

  /**
   * Yields server-sent events in the batches that they arrive in. It ends when the connection
   * breaks or `signal` aborts.
   */
  async *stream<Item>(path: string, { query, signal }: Request = {}): AsyncGenerator<Item[]> {
    const connection = new AbortController()
    const request = {
      query,
      headers: { accept: 'text/event-stream' },
      signal: AbortSignal.any([connection.signal, ...(signal ? [signal] : [])]),
    }
    const batch: Item[] = []
    const parser = createParser({ onEvent: ({ data }) => batch.push(parseJson(data)) })
    try {
      const body = await this.send('GET', path, request, async (response) => response.body)
      const reader = body?.pipeThrough(new TextDecoderStream()).getReader()
      for (;;) {
        const silence = setTimeout(() => connection.abort(), SILENCE_MS)
        const read = await reader?.read().catch(() => undefined)
        clearTimeout(silence)
        if (!read || read.done) return
        parser.feed(read.value)
        if (batch.length > 0) yield batch.splice(0)
      }
    } catch (error) {
      if (!signal?.aborted) throw error
    } finally {
      connection.abort()
    }
  }

  /**
   * Sends a request, with retries. `read` is part of each attempt, so a truncated reply is retried.
   */
  async send<Result>(
    method: string,
    path: string,
    request: Request = {},
    read: (response: Response) => Promise<Result>,
  ): Promise<Result> {
    const { url, key, user, retryMs = 60_000, fetch: send = fetch } = this.#options
    const { query = {}, json, signal, idempotencyKey = randomKey() } = request
    const target = new URL(url.replace(/\/+$/, '') + path)
    for (const [name, value] of Object.entries(query))
      if (value !== undefined) target.searchParams.set(name, `${value}`)
    const body = json === undefined ? request.body : JSON.stringify(json)
    let failingSince: number | undefined
    for (let failures = 0; ; failures++) {
      const headers = new Headers({
        authorization: `Bearer ${typeof key === 'string' ? key : await key()}`,
        ...(user !== undefined && { 'drover-user': user }),
        ...(method === 'POST' && { 'idempotency-key': idempotencyKey }),
        ...(json !== undefined && { 'content-type': 'application/json' }),
        ...request.headers,
      })
      const sentAt = Date.now()
      let error: ApiError
      let retryAfter = 0
      try {
        const response = await send(target, { method, headers, body, signal })
        if (response.ok) return await read(response)
        retryAfter = Number(response.headers.get('retry-after')) * 1000 || 0
        error = await errorOf(response)
      } catch (cause) {
        signal?.throwIfAborted()
        if (!(cause instanceof TypeError)) throw cause
        const why = cause.cause instanceof Error ? cause.cause.message : cause.message
        error = new ApiError(
          { status: 0, code: 'UNAVAILABLE', detail: `cannot reach Drover at ${url}: ${why}` },
          { cause },
        )
      }
      // A request that stayed open this long was waiting for its run, so the outage starts now.
      if (failingSince === undefined || Date.now() - sentAt > 30_000) failingSince = Date.now()
      if (
        !(RETRYABLE_STATUSES.includes(error.status) || error.code === 'OVERLOADED') ||
        Date.now() - failingSince >= retryMs
      )
        throw error
      await pause(
        Math.max(retryAfter, Math.min(50 * 2 ** failures, 1000) * (0.5 + Math.random())),
        signal,
      )
    }
  }
}
