import type { Content, Metadata } from '@drover/contracts/content'
import type { SessionEvent } from '@drover/contracts/events'
import type { FileEntry } from '@drover/contracts/files'
import { parseJson } from '@drover/contracts/json'
import type { Delta } from '@drover/contracts/live'
import type { ModelRequest } from '@drover/contracts/llm'
import type { InboxMode } from '@drover/contracts/runs'
import type { Page, SessionDetail } from '@drover/contracts/sessions'
import { createParser } from 'eventsource-parser'
import { pause, type Request, type RequestOptions, type Transport } from './transport.ts'

export interface FollowOptions {
  /** The last seq that the reader has. */
  after?: number
  /** Ends the iteration. */
  signal?: AbortSignal
}

type SendOptions = RequestOptions & { metadata?: Metadata }

/** The server sends a comment every 15 s, so a stream that is silent for longer has been cut without a word. */
const SILENCE_MS = 40_000

/** One session. It holds no state, so it is never stale. */
export class SessionHandle {
  readonly id: string
  readonly #transport: Transport
  readonly #path: string

  constructor(transport: Transport, id: string) {
    this.id = id
    this.#transport = transport
    this.#path = `/v1/sessions/${encodeURIComponent(id)}`
  }

  get(options?: RequestOptions): Promise<SessionDetail> {
    return this.#json('GET', '', options)
  }

  /** Resolves once the message is committed. It waits for the next turn, unless `mode` says otherwise. */
  send(
    content: Content,
    { mode, metadata, ...options }: SendOptions & { mode?: InboxMode } = {},
  ): Promise<{ seq: number }> {
    return this.#json('POST', '/messages', { ...options, json: { content, mode, metadata } })
  }

  /** The message enters at the next step, or starts a turn. */
  steer(content: Content, options?: SendOptions): Promise<{ seq: number }> {
    return this.send(content, { ...options, mode: 'steer' })
  }

  /** The message enters at the next step, and starts nothing. */
  inject(content: Content, options?: SendOptions): Promise<{ seq: number }> {
    return this.send(content, { ...options, mode: 'inject' })
  }

  cancel(options?: RequestOptions): Promise<{ seq: number }> {
    return this.#json('POST', '/cancel', options)
  }

  /** `at` is a seq between turns. By default, the end of the log. */
  async fork({ at, ...options }: RequestOptions & { at?: number } = {}): Promise<SessionHandle> {
    return new SessionHandle(
      this.#transport,
      (await this.#json<{ id: string }>('POST', '/fork', { ...options, json: { at } })).id,
    )
  }

  delete(options?: RequestOptions): Promise<void> {
    return this.#transport.send('DELETE', this.#path, options, async () => {})
  }

  async whenIdle({ signal }: Pick<RequestOptions, 'signal'> = {}): Promise<void> {
    for (let ms = 20; (await this.get({ signal })).state !== 'idle'; ms = Math.min(2 * ms, 500))
      await pause(ms, signal)
  }

  /** The log as it stands, a page at a time. */
  async *pages({ after = 0, signal }: FollowOptions = {}): AsyncGenerator<SessionEvent[]> {
    for (let next: number | null = after; next !== null; ) {
      const page: Page<SessionEvent, number> = await this.#json('GET', '/events', {
        query: { after: next },
        signal,
      })
      yield page.items
      next = page.next
    }
  }

  /** Every event, once and in order, and then each new one. It resumes by itself, on any replica. */
  async *events(options?: FollowOptions): AsyncGenerator<SessionEvent> {
    for await (const batch of this.follow(options))
      for (const item of batch) if ('seq' in item) yield item
  }

  /** The same as `events`, with deltas among them, in the batches that they arrived in. */
  async *follow({
    after = 0,
    signal,
  }: FollowOptions = {}): AsyncGenerator<(SessionEvent | Delta)[]> {
    for (; !signal?.aborted; await pause(100, signal)) {
      const connection = new AbortController()
      const request = {
        query: { after },
        headers: { accept: 'text/event-stream' },
        signal: AbortSignal.any([connection.signal, ...(signal ? [signal] : [])]),
      }
      const batch: (SessionEvent | Delta)[] = []
      const parser = createParser({ onEvent: ({ data }) => batch.push(parseJson(data)) })
      try {
        const body = await this.#transport.send(
          'GET',
          `${this.#path}/events`,
          request,
          async (response) => response.body,
        )
        const reader = body?.pipeThrough(new TextDecoderStream()).getReader()
        for (;;) {
          const silence = setTimeout(() => connection.abort(), SILENCE_MS)
          const read = await reader?.read().catch(() => undefined)
          clearTimeout(silence)
          if (!read || read.done) break
          parser.feed(read.value)
          after = batch.findLast((item) => 'seq' in item)?.seq ?? after
          if (batch.length > 0) yield batch.splice(0)
        }
      } catch (error) {
        if (!signal?.aborted) throw error
      } finally {
        connection.abort()
      }
    }
  }

  /** The request that produced the `assistant/message` at that seq. */
  request(seq: number, options?: RequestOptions): Promise<ModelRequest> {
    return this.#json('GET', `/requests/${seq}`, options)
  }

  projection<State>(name: string, options?: RequestOptions): Promise<State> {
    return this.#json('GET', `/projections/${encodeURIComponent(name)}`, options)
  }

  /** What a turn changed in the workspace, as a unified diff. */
  async diff(turn: number, options?: RequestOptions): Promise<string> {
    return (await this.#json<{ patch: string }>('GET', `/turns/${turn}/diff`, options)).patch
  }

  listFiles(path = '', options?: RequestOptions): Promise<FileEntry[]> {
    return this.#transport.all(`${this.#path}/files`, {
      ...options,
      query: { path: path || undefined },
    })
  }

  readFile(path: string, options?: RequestOptions): Promise<Blob> {
    return this.#bytes(filePath(path), options)
  }

  writeFile(
    path: string,
    body: NonNullable<Request['body']>,
    options?: RequestOptions,
  ): Promise<void> {
    const headers = { 'content-type': 'application/octet-stream' }
    return this.#transport.send(
      'PUT',
      this.#path + filePath(path),
      { ...options, body, headers },
      async () => {},
    )
  }

  /** An image or a spilled result that an event refers to. */
  blob(name: string, options?: RequestOptions): Promise<Blob> {
    return this.#bytes(`/blobs/${encodeURIComponent(name)}`, options)
  }

  /** The whole session, as JSON Lines. */
  export(options?: RequestOptions): Promise<Blob> {
    return this.#bytes('/export', options)
  }

  #json<Result>(method: string, path: string, request?: Request): Promise<Result> {
    return this.#transport.json(method, this.#path + path, request)
  }

  #bytes(path: string, request?: Request): Promise<Blob> {
    return this.#transport.send('GET', this.#path + path, request, (response) => response.blob())
  }
}

/** One segment, so that a `..` in it reaches the server as text and cannot turn the URL into another route's. */
function filePath(path: string): string {
  return `/files/${encodeURIComponent(path)}`
}
