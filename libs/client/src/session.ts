import type { Content, Metadata } from '@drover/contracts/content'
import type { SessionEvent } from '@drover/contracts/events'
import type { FileEntry } from '@drover/contracts/files'
import type { Delta } from '@drover/contracts/live'
import type { ModelRequest } from '@drover/contracts/llm'
import type { RerunRequest } from '@drover/contracts/reruns'
import type { InboxMode } from '@drover/contracts/runs'
import type { Page, SessionDetail } from '@drover/contracts/sessions'
import { RerunHandle } from './rerun.ts'
import { pause, type Request, type RequestOptions, type Transport } from './transport.ts'

/** Options for reading a session's log. */
export interface FollowOptions {
  /** Read only the events after this seq. Default: 0, the whole log. */
  after?: number
  /** Abort it to end the iteration. */
  signal?: AbortSignal
}

type SendOptions = RequestOptions & { metadata?: Metadata }

/**
 * The operations on one session. A handle caches nothing, so it is never out of date.
 *
 * @example
 * const session = await drover.create()
 * await session.send('Hello')
 * for await (const event of session.events()) if (event.type === 'turn/end') break
 */
export class SessionHandle {
  /** The session's id. */
  readonly id: string
  readonly #transport: Transport
  readonly #path: string

  constructor(transport: Transport, id: string) {
    this.id = id
    this.#transport = transport
    this.#path = `/v1/sessions/${encodeURIComponent(id)}`
  }

  /** Returns the session's current state and details. */
  get(options?: RequestOptions): Promise<SessionDetail> {
    return this.#json('GET', '', options)
  }

  /**
   * Adds a message to the session's inbox, and resolves once it is stored. The model sees it in the
   * next turn, unless `mode` is `steer` or `inject`.
   */
  send(
    content: Content,
    { mode, metadata, ...options }: SendOptions & { mode?: InboxMode } = {},
  ): Promise<{ seq: number }> {
    return this.#json('POST', '/messages', { ...options, json: { content, mode, metadata } })
  }

  /**
   * Sends a message that the model sees at the next step. It starts a turn if the session is idle.
   */
  steer(content: Content, options?: SendOptions): Promise<{ seq: number }> {
    return this.send(content, { ...options, mode: 'steer' })
  }

  /** Sends a message that the model sees at the next step. It never starts a turn. */
  inject(content: Content, options?: SendOptions): Promise<{ seq: number }> {
    return this.send(content, { ...options, mode: 'inject' })
  }

  /** Cancels the running turn. Resolves once the request to cancel is stored. */
  cancel(options?: RequestOptions): Promise<{ seq: number }> {
    return this.#json('POST', '/cancel', options)
  }

  /**
   * Creates a new session whose log starts as a copy of this one's, up to the seq `at`. That seq
   * must lie between two turns. Default: the end of the log.
   */
  async fork({ at, ...options }: RequestOptions & { at?: number } = {}): Promise<SessionHandle> {
    return new SessionHandle(
      this.#transport,
      (await this.#json<{ id: string }>('POST', '/fork', { ...options, json: { at } })).id,
    )
  }

  /** Plays the finished turns again, against `agent` or the session's own, with no side effect. */
  async rerun({
    agent,
    label,
    ...options
  }: RequestOptions & RerunRequest = {}): Promise<RerunHandle> {
    const request = { ...options, json: { agent, label } }
    const { id } = await this.#json<{ id: string }>('POST', '/reruns', request)
    return new RerunHandle(this.#transport, id)
  }

  /** Gives the session a title of one line, and returns its details. */
  rename(title: string, options?: RequestOptions): Promise<SessionDetail> {
    return this.#json('PATCH', '', { ...options, json: { title } })
  }

  /** Deletes the session. */
  delete(options?: RequestOptions): Promise<void> {
    return this.#transport.send('DELETE', this.#path, options, async () => {})
  }

  /** Polls the session, and resolves once it is idle. */
  async whenIdle({ signal }: Pick<RequestOptions, 'signal'> = {}): Promise<void> {
    for (let ms = 20; (await this.get({ signal })).state !== 'idle'; ms = Math.min(2 * ms, 500))
      await pause(ms, signal)
  }

  /** Yields the events that the log has now, a page at a time. It does not wait for new events. */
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

  /**
   * Yields every event once and in order, and then waits for new ones. If the connection drops, it
   * resumes from the same place on any replica.
   */
  async *events(options?: FollowOptions): AsyncGenerator<SessionEvent> {
    for await (const batch of this.follow(options))
      for (const item of batch) if ('seq' in item) yield item
  }

  /**
   * Like `events`, but it also yields deltas: the pieces of a reply that is still being written.
   * Items come in the batches that they arrived in.
   */
  async *follow({
    after = 0,
    signal,
  }: FollowOptions = {}): AsyncGenerator<(SessionEvent | Delta)[]> {
    for (; !signal?.aborted; await pause(100, signal)) {
      const request = { query: { after }, signal }
      for await (const batch of this.#transport.stream<SessionEvent | Delta>(
        `${this.#path}/events`,
        request,
      )) {
        after = batch.findLast((item) => 'seq' in item)?.seq ?? after
        yield batch
      }
    }
  }

  /**
   * Returns the model request behind the event at `seq`: an `assistant/message`, an
   * `assistant/attempt` or a `compaction/summarising`.
   */
  request(seq: number, options?: RequestOptions): Promise<ModelRequest> {
    return this.#json('GET', `/requests/${seq}`, options)
  }

  /** Returns the current value of a named projection: state that a plugin computes from the log. */
  projection<State>(name: string, options?: RequestOptions): Promise<State> {
    return this.#json('GET', `/projections/${encodeURIComponent(name)}`, options)
  }

  /** Returns what a turn changed in the workspace, as a unified diff. */
  async diff(turn: number, options?: RequestOptions): Promise<string> {
    return (await this.#json<{ patch: string }>('GET', `/turns/${turn}/diff`, options)).patch
  }

  /** Lists a folder of the session's workspace. Default: its root. */
  listFiles(path = '', options?: RequestOptions): Promise<FileEntry[]> {
    return this.#transport.all(`${this.#path}/files`, {
      ...options,
      query: { path: path || undefined },
    })
  }

  /** Downloads a file from the session's workspace. */
  readFile(path: string, options?: RequestOptions): Promise<Blob> {
    return this.#bytes(filePath(path), options)
  }

  /** Creates or replaces a file in the session's workspace. */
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

  /** Deletes a file, or a folder with all that is in it, from the session's workspace. */
  deleteFile(path: string, options?: RequestOptions): Promise<void> {
    return this.#transport.send('DELETE', this.#path + filePath(path), options, async () => {})
  }

  /** Downloads data that an event refers to by name: an image, or a large tool result. */
  blob(name: string, options?: RequestOptions): Promise<Blob> {
    return this.#bytes(`/blobs/${encodeURIComponent(name)}`, options)
  }

  /** Downloads the whole session as JSON Lines. */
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

/** Encodes the path as one URL segment, so that a `..` in it cannot lead to another route. */
function filePath(path: string): string {
  return `/files/${encodeURIComponent(path.replace(/^\.\.?$/, '$&/'))}`
}
