import type { Approval, ApprovalDecision, DecidedApproval } from '@drover/contracts/approvals'
import type { CallResult, ListedCall } from '@drover/contracts/calls'
import type { Changes } from '@drover/contracts/changes'
import type { AgentSummary, Fleet, Me, Renderer } from '@drover/contracts/fleet'
import type { Answered, Answers, PendingQuestion } from '@drover/contracts/questions'
import type { RerunQuery, RerunSummary } from '@drover/contracts/reruns'
import type { RunOutcome, RunRequest, RunStatus, SessionRequest } from '@drover/contracts/runs'
import type { Page, SessionQuery, SessionSummary } from '@drover/contracts/sessions'
import type { TenantUsage, UsageQuery } from '@drover/contracts/usage'
import { Caps } from './caps.ts'
import { Credentials } from './credentials.ts'
import { Inbox } from './inbox.ts'
import { Keys } from './keys.ts'
import { Memories } from './memories.ts'
import { RerunHandle } from './rerun.ts'
import { Schedules } from './schedules.ts'
import { SessionHandle } from './session.ts'
import { StoredAgentHandle } from './stored-agent.ts'
import { describe, execute, jsonSchemaOf, parse, type Schema, type Tool } from './tools.ts'
import {
  ApiError,
  type ClientOptions,
  pause,
  type Request,
  type RequestOptions,
  randomKey,
  Transport,
  untilFinished,
} from './transport.ts'

/** A schema for a run's output. */
export type OutputSchema<Output> = Schema<Output>

/** A run whose tools are functions of this program. */
export type RunWithTools = Omit<RunRequest, 'tools'> & { tools?: readonly Tool[] }

/**
 * The outcome of a run that has an output schema. `output` is set only if `reason` is `completed`.
 */
export type TypedOutcome<Output> = Omit<RunOutcome, 'reason' | 'output'> &
  (
    | { reason: 'completed'; output: Output }
    | { reason: Exclude<RunOutcome['reason'], 'completed'>; output?: undefined }
  )

/** How often `run` asks again while it waits for a call that it has no function for. */
const POLL_MS = 250

/** How long each request of `outcome` waits. It is well within a proxy's timeout and a drain. */
const WAIT_SECONDS = 10

type InSession = RequestOptions & {
  /** Lists only the items of this session and its subagents. */
  session?: string
}

/**
 * A client for one Drover deployment. It retries requests during an outage, and a retry never
 * repeats an effect. A request that fails rejects with an `ApiError`.
 *
 * @example
 * const drover = new Drover({ url: 'http://127.0.0.1:3080', key })
 * const outcome = await drover.run({ content: 'Summarise README.md' })
 */
export class Drover {
  /** The credentials that tools use for this client's calls. */
  readonly credentials: Credentials
  /** Runs that start by cron, at an interval or once. */
  readonly schedules: Schedules
  /** The tenant's spending caps. */
  readonly caps: Caps
  /** The notes that agents keep. */
  readonly memories: Memories
  /** API keys. */
  readonly keys: Keys
  /** Approvals and questions, with their context and outcomes. */
  readonly inbox: Inbox
  readonly #options: ClientOptions
  readonly #transport: Transport

  constructor(options: ClientOptions) {
    this.#options = options
    this.#transport = new Transport(options)
    this.credentials = new Credentials(this.#transport)
    this.schedules = new Schedules(this.#transport)
    this.caps = new Caps(this.#transport)
    this.memories = new Memories(this.#transport)
    this.inbox = new Inbox(this.#transport)
    this.keys = new Keys(this.#transport)
  }

  /**
   * Returns a client that uses the same API key for one end user, and sees only that user's data.
   */
  asUser(user: string): Drover {
    // A missing user id must not fall back to acting for the whole tenant.
    if (typeof user !== 'string')
      throw new TypeError(`the end user's id must be a string, and is ${JSON.stringify(user)}`)
    return new Drover({ ...this.#options, user })
  }

  /**
   * Runs a turn that must end with output in the `output` schema. Resolves with the outcome, even
   * if the turn failed. Aborting `signal` stops the wait but does not cancel the run.
   */
  run<Output>(
    request: RunWithTools & { output: OutputSchema<Output> },
    options?: RequestOptions,
  ): Promise<TypedOutcome<Output>>
  /**
   * Runs a turn, and answers the calls of its `tools` by running them. Resolves with the outcome,
   * even if the turn failed. Aborting `signal` stops the wait but does not cancel the run.
   */
  run(request: RunWithTools, options?: RequestOptions): Promise<RunOutcome>
  async run(
    { output, tools, ...request }: RunWithTools & { output?: OutputSchema<unknown> },
    options?: RequestOptions,
  ): Promise<RunOutcome> {
    const json = {
      ...request,
      tools: tools?.map(describe),
      ...(output && { outputSchema: jsonSchemaOf(output) }),
    }
    const outcome = await this.#runToEnd(json, tools ?? [], options)
    if (!output || outcome.reason !== 'completed') return outcome
    const parsed = await parse(output, outcome.output)
    if ('value' in parsed) return { ...outcome, output: parsed.value }
    const error = { code: 'INVALID_OUTPUT', message: parsed.problem }
    return { ...outcome, reason: 'error', output: undefined, error }
  }

  /** Repeats the request until the run has finished. Another client may answer the other calls. */
  async #runToEnd(
    json: object,
    tools: readonly Tool[],
    { signal, idempotencyKey = randomKey() }: RequestOptions = {},
  ): Promise<RunOutcome> {
    for (;;) {
      const request = { json, signal, idempotencyKey }
      const status = await this.#transport.json<RunStatus>('POST', '/v1/runs', request)
      if (status.status === 'finished') return status
      const answers = (status.calls ?? []).flatMap((call) => {
        const tool = tools.find(({ name }) => name === call.name)
        if (!tool?.execute) return []
        return execute(tool, { ...call, session: status.session, signal }).then((result) =>
          this.#deliver(call.id, result, signal),
        )
      })
      await (answers.length > 0 ? Promise.all(answers) : pause(POLL_MS, signal))
    }
  }

  async #deliver(call: string, result: CallResult, signal?: AbortSignal): Promise<void> {
    try {
      await this.answerCall(call, result, { signal })
    } catch (error) {
      if (!(error instanceof ApiError)) throw error
      // The call has timed out, was cancelled, or has another client's answer.
      if (error.status === 409) return
      if (result.error || (error.status !== 400 && error.status !== 413)) throw error
      const refusal = `The tool ran, but its output was refused: ${error.message}`
      await this.#deliver(call, { error: refusal }, signal)
    }
  }

  /** Starts a run without waiting for it to finish. Resolves once the run is stored. */
  start(request: RunRequest, options?: RequestOptions): Promise<RunStatus> {
    return this.#transport.json('POST', '/v1/runs', {
      ...options,
      json: request,
      headers: { prefer: 'respond-async' },
    })
  }

  /** Returns a run's status, which includes its outcome once it has finished. */
  status(run: string, options?: RequestOptions): Promise<RunStatus> {
    return this.#transport.json('GET', `/v1/runs/${encodeURIComponent(run)}`, options)
  }

  /** Waits for a run to finish, and returns its outcome. Any client may have started the run. */
  outcome(run: string, options?: RequestOptions): Promise<RunOutcome> {
    const path = `/v1/runs/${encodeURIComponent(run)}`
    const request = { ...options, headers: { prefer: `wait=${WAIT_SECONDS}` } }
    return untilFinished(
      () => this.#transport.json<RunStatus>('GET', path, request),
      options?.signal,
    )
  }

  /** Creates a session, and returns a handle to it. */
  async create(request: SessionRequest = {}, options?: RequestOptions): Promise<SessionHandle> {
    return this.session(
      (
        await this.#transport.json<{ id: string }>('POST', '/v1/sessions', {
          ...options,
          json: request,
        })
      ).id,
    )
  }

  /** Returns a handle to a session. It makes no request, so the session need not exist yet. */
  session(id: string): SessionHandle {
    return new SessionHandle(this.#transport, id)
  }

  /** Returns a handle for a rerun. It makes no request. */
  rerun(id: string): RerunHandle {
    return new RerunHandle(this.#transport, id)
  }

  /** Returns one page of reruns, newest first. Pass its `next` as `after` to get the next page. */
  reruns(
    query: Partial<RerunQuery> = {},
    options?: RequestOptions,
  ): Promise<Page<RerunSummary, string>> {
    return this.#transport.json('GET', '/v1/reruns', { ...options, query })
  }

  /**
   * Returns one page of sessions, newest first. Pass its `next` as `after` to get the next page.
   *
   * @example
   * await drover.sessions({ q: 'refund', reason: 'error', metadata: { customer: 'acme' } })
   */
  sessions(
    { metadata = {}, ...filters }: Partial<SessionQuery> = {},
    options?: RequestOptions,
  ): Promise<Page<SessionSummary, string>> {
    const pairs = Object.entries(metadata).map(([key, value]) => [`metadata.${key}`, value])
    const query = { ...filters, ...Object.fromEntries(pairs) }
    return this.#transport.json('GET', '/v1/sessions', { ...options, query })
  }

  /** Lists the pending approvals: all of them, or the first `limit`. */
  approvals({
    session,
    limit,
    ...options
  }: InSession & { limit?: number } = {}): Promise<Approval[]> {
    return this.#transport.all(
      '/v1/approvals',
      { ...options, query: { session }, pageSize: 1000 },
      limit,
    )
  }

  /** Allows or denies the tool call that is waiting for this approval. `arguments` edits the call. */
  decide(
    approval: string,
    decision: ApprovalDecision,
    options?: RequestOptions,
  ): Promise<DecidedApproval> {
    return this.#transport.json('POST', `/v1/approvals/${encodeURIComponent(approval)}`, {
      ...options,
      json: decision,
    })
  }

  /** Lists the pending questions that agents have asked: all of them, or the first `limit`. */
  questions({
    session,
    limit,
    ...options
  }: InSession & { limit?: number } = {}): Promise<PendingQuestion[]> {
    return this.#transport.all(
      '/v1/questions',
      { ...options, query: { session }, pageSize: 1000 },
      limit,
    )
  }

  /** Answers a pending question. Give one answer for each entry of its `questions`, in order. */
  answer(question: string, answers: Answers, options?: RequestOptions): Promise<Answered> {
    return this.#transport.json('POST', `/v1/questions/${encodeURIComponent(question)}`, {
      ...options,
      json: { answers },
    })
  }

  /** Lists the calls that wait for their caller to run them: all of them, or the first `limit`. */
  calls({
    session,
    limit,
    ...options
  }: InSession & { limit?: number } = {}): Promise<ListedCall[]> {
    return this.#transport.all(
      '/v1/calls',
      { ...options, query: { session }, pageSize: 1000 },
      limit,
    )
  }

  /** Answers a call of one of the caller's tools, with its `output` or an `error`. */
  answerCall(call: string, result: CallResult, options?: RequestOptions): Promise<Answered> {
    return this.#transport.json('POST', `/v1/calls/${encodeURIComponent(call)}`, {
      ...options,
      json: result,
    })
  }

  /**
   * Returns turns, failures, steps, latency and cost, by default for each day and agent. `from` and
   * `to` are dates in UTC, such as `2025-01-31`. An end user gets only their own usage.
   *
   * @example
   * const { items } = await drover.usage({ groupBy: ['version'], agent: 'support' })
   */
  usage(query: Omit<UsageQuery, 'format'> = {}, options?: RequestOptions): Promise<TenantUsage> {
    const flat = { ...query, groupBy: query.groupBy?.join() }
    return this.#transport.json('GET', '/v1/usage', { ...options, query: flat })
  }

  /** Returns the items of a usage report, from all of its pages, as CSV. */
  usageCsv(query: Omit<UsageQuery, 'format'> = {}, options?: RequestOptions): Promise<string> {
    const flat = { ...query, groupBy: query.groupBy?.join(), format: 'csv' }
    return this.#transport.send('GET', '/v1/usage', { ...options, query: flat }, (reply) =>
      reply.text(),
    )
  }

  /**
   * Erases everything that an end user owns. `owner` has the form that a session's summary shows,
   * such as `user:alice`.
   */
  eraseUser(owner: string, options?: RequestOptions): Promise<void> {
    return this.#transport.json('DELETE', `/v1/users/${encodeURIComponent(owner)}`, options)
  }

  /**
   * Yields which sessions have new events, so that a screen can stay current without polling. If
   * the connection drops, it connects again, and the next item is marked `incomplete`.
   */
  async *changes({ signal }: Pick<RequestOptions, 'signal'> = {}): AsyncGenerator<Changes> {
    for (; !signal?.aborted; await pause(100, signal))
      for await (const batch of this.#transport.stream<Changes>('/v1/changes', { signal }))
        yield* batch
  }

  /** Returns who the server takes this client to be. */
  me(options?: RequestOptions): Promise<Me> {
    return this.#transport.json('GET', '/v1/me', options)
  }

  /** Lists the agents that a session can use. */
  agents(options?: RequestOptions): Promise<AgentSummary[]> {
    return this.#transport.all('/v1/agents', options)
  }

  /** Returns a handle to one of the tenant's stored agents, which need not exist yet. */
  agent(name: string): StoredAgentHandle {
    return new StoredAgentHandle(this.#transport, name)
  }

  /** Calls any other JSON route, such as one that a plugin adds. `path` starts with a slash. */
  request<Result>(method: string, path: string, request?: Request): Promise<Result> {
    return this.#transport.json(method, path, request)
  }

  /**
   * Returns the state of the running replicas. Only an admin of the tenant `default` may call it.
   */
  fleet(options?: RequestOptions): Promise<Fleet> {
    return this.#transport.json('GET', '/v1/fleet', options)
  }

  /** Lists the browser modules that plugins provide to display their tool calls and events. */
  renderers(options?: RequestOptions): Promise<Renderer[]> {
    return this.#transport.all('/v1/renderers', options)
  }
}
