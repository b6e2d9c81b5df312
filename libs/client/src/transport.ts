import type { Problem } from '@drover/contracts/http'
import { parseJson } from '@drover/contracts/json'
import type { Page } from '@drover/contracts/sessions'
import { USER_ID, USER_ID_RULE } from '@drover/contracts/user-id'

export interface ClientOptions {
  /** Such as `http://127.0.0.1:3080`. */
  url: string
  /** An API key, or a function that gives the current token. */
  key: string | (() => string | Promise<string>)
  /** With an API key: the end user to act for. Every call then reaches only what that user owns. */
  user?: string
  /** How long to keep trying while Drover cannot be reached or is overloaded, in milliseconds. Default 60,000. */
  retryMs?: number
  fetch?: typeof fetch
}

export interface RequestOptions {
  signal?: AbortSignal
  /** For a POST. By default each call makes its own, which is what makes its retries safe. */
  idempotencyKey?: string
}

export interface Request extends RequestOptions {
  query?: Record<string, string | number | undefined>
  /** Sent as JSON. */
  json?: unknown
  body?: Blob | Uint8Array<ArrayBuffer> | string
  headers?: Record<string, string>
}

/** Drover's refusal of a request, or `UNAVAILABLE` with status 0 if it could not be reached. */
export class ApiError extends Error {
  readonly status: number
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

const PASSING = [0, 502, 503, 504]

/** `crypto.randomUUID` is missing from pages that are not served over TLS. */
function randomKey(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) =>
    byte.toString(16).padStart(2, '0'),
  ).join('')
}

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

async function refusal(response: Response): Promise<ApiError> {
  const { status, statusText } = response
  const text = await response.text()
  const isProblem = response.headers.get('content-type')?.includes('problem+json')
  return new ApiError(
    isProblem
      ? JSON.parse(text)
      : { status, code: 'UNAVAILABLE', detail: `${response.url} answered ${status} ${statusText}` },
  )
}

/** HTTP with a credential, and with retries that cannot repeat an effect. */
export class Transport {
  readonly #options: ClientOptions

  constructor(options: ClientOptions) {
    // Both often come from the environment, where an unset variable gets past the types.
    if (!/^https?:\/\//i.test(options.url))
      throw new TypeError(
        `Drover's url must start with http:// or https://, and is ${JSON.stringify(options.url)}`,
      )
    if (options.key === undefined) throw new TypeError("Drover's key is missing")
    // A header loses its outer spaces, and an empty one may be dropped: either would act as somebody else.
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

  /** The items of a list, page after page. */
  async all<Item>(path: string, request: Request = {}, limit = Infinity): Promise<Item[]> {
    const items: Item[] = []
    for (let after: string | null | undefined; after !== null && items.length < limit; ) {
      const page: Page<Item, string> = await this.json('GET', path, {
        ...request,
        query: { ...request.query, after },
      })
      items.push(...page.items)
      after = page.next ?? null
    }
    return items.slice(0, limit)
  }

  /** `read` is part of the attempt, so a reply that is cut short is asked for again. */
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
        error = await refusal(response)
      } catch (cause) {
        signal?.throwIfAborted()
        if (!(cause instanceof TypeError)) throw cause
        const why = cause.cause instanceof Error ? cause.cause.message : cause.message
        error = new ApiError(
          { status: 0, code: 'UNAVAILABLE', detail: `cannot reach Drover at ${url}: ${why}` },
          { cause },
        )
      }
      // A request that was held for long was waiting for its run, and that is no outage.
      if (failingSince === undefined || Date.now() - sentAt > 30_000) failingSince = Date.now()
      if (
        !(PASSING.includes(error.status) || error.code === 'OVERLOADED') ||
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
