import type { Approval, ApprovalDecision, DecidedApproval } from '@drover/contracts/approvals'
import type { AgentSummary, Fleet, Me, Renderer } from '@drover/contracts/fleet'
import { roundFractions } from '@drover/contracts/json'
import type { Answered, Answers, PendingQuestion } from '@drover/contracts/questions'
import type { RunOutcome, RunRequest, RunStatus, SessionRequest } from '@drover/contracts/runs'
import type { Page, SessionQuery, SessionSummary } from '@drover/contracts/sessions'
import type { TenantUsage } from '@drover/contracts/usage'
import { SessionHandle } from './session.ts'
import {
  type ClientOptions,
  pause,
  type Request,
  type RequestOptions,
  Transport,
} from './transport.ts'

/** A schema of any library that follows Standard JSON Schema, such as zod 4. */
export interface OutputSchema<Output> {
  '~standard': {
    jsonSchema: { input(options: { target: 'draft-2020-12' }): Record<string, unknown> }
    validate(value: unknown): Validated<Output> | Promise<Validated<Output>>
  }
}

type Validated<Output> =
  { value: Output; issues?: undefined } | { issues: readonly { message: string }[] }

/** Checking `reason` narrows `output`. */
export type TypedOutcome<Output> = Omit<RunOutcome, 'reason' | 'output'> &
  (
    | { reason: 'completed'; output: Output }
    | { reason: Exclude<RunOutcome['reason'], 'completed'>; output?: undefined }
  )

type InSession = RequestOptions & {
  /** Only those of this session and its subagents. */
  session?: string
}

/** A client of one deployment. Every call is tried again through an outage, and none has its effect twice. */
export class Drover {
  readonly #options: ClientOptions
  readonly #transport: Transport

  constructor(options: ClientOptions) {
    this.#options = options
    this.#transport = new Transport(options)
  }

  /** A client with the same API key that acts for one end user, and reaches only what that user owns. */
  asUser(user: string): Drover {
    // Without this, a request that has no signed-in user would act for the whole tenant.
    if (typeof user !== 'string')
      throw new TypeError(`the end user's id must be a string, and is ${JSON.stringify(user)}`)
    return new Drover({ ...this.#options, user })
  }

  /** Resolves with the outcome, however the turn ended. Aborting ends the wait, never the run. */
  run<Output>(
    request: RunRequest & { output: OutputSchema<Output> },
    options?: RequestOptions,
  ): Promise<TypedOutcome<Output>>
  run(request: RunRequest, options?: RequestOptions): Promise<RunOutcome>
  async run(
    { output, ...request }: RunRequest & { output?: OutputSchema<unknown> },
    options?: RequestOptions,
  ): Promise<RunOutcome> {
    const schema = output?.['~standard']
    const json = schema
      ? { ...request, outputSchema: schema.jsonSchema.input({ target: 'draft-2020-12' }) }
      : request
    const outcome = await this.#transport.json<RunOutcome>('POST', '/v1/runs', { ...options, json })
    if (!schema || outcome.reason !== 'completed') return outcome
    // The schema may have defaults, transforms and refinements that its JSON Schema could not say.
    const checked = await schema.validate(roundFractions(outcome.output))
    if (!checked.issues) return { ...outcome, output: checked.value }
    return {
      ...outcome,
      reason: 'error',
      output: undefined,
      error: {
        code: 'INVALID_OUTPUT',
        message: checked.issues.map(({ message }) => message).join('; '),
      },
    }
  }

  /** Resolves once the run is committed. */
  start(request: RunRequest, options?: RequestOptions): Promise<RunStatus> {
    return this.#transport.json('POST', '/v1/runs', {
      ...options,
      json: request,
      headers: { prefer: 'respond-async' },
    })
  }

  status(run: string, options?: RequestOptions): Promise<RunStatus> {
    return this.#transport.json('GET', `/v1/runs/${encodeURIComponent(run)}`, options)
  }

  /** Waits for a run that was started earlier, by anyone. */
  async outcome(run: string, options?: RequestOptions): Promise<RunOutcome> {
    for (let ms = 20; ; ms = Math.min(2 * ms, 1000)) {
      const status = await this.status(run, options)
      if (status.status === 'finished') return status
      await pause(ms, options?.signal)
    }
  }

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

  /** Makes no request. */
  session(id: string): SessionHandle {
    return new SessionHandle(this.#transport, id)
  }

  /** One page, newest first. */
  sessions(
    query: Partial<SessionQuery> = {},
    options?: RequestOptions,
  ): Promise<Page<SessionSummary, string>> {
    return this.#transport.json('GET', '/v1/sessions', { ...options, query })
  }

  /** Those that are pending: all, or the first `limit`. */
  approvals({
    session,
    limit,
    ...options
  }: InSession & { limit?: number } = {}): Promise<Approval[]> {
    return this.#transport.all('/v1/approvals', { ...options, query: { session } }, limit)
  }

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

  /** Those that are pending: all, or the first `limit`. */
  questions({
    session,
    limit,
    ...options
  }: InSession & { limit?: number } = {}): Promise<PendingQuestion[]> {
    return this.#transport.all('/v1/questions', { ...options, query: { session } }, limit)
  }

  /** One answer for each of its questions, in order. */
  answer(question: string, answers: Answers, options?: RequestOptions): Promise<Answered> {
    return this.#transport.json('POST', `/v1/questions/${encodeURIComponent(question)}`, {
      ...options,
      json: { answers },
    })
  }

  /** By day and agent. `from` and `to` are days in UTC. An end user gets its own. */
  usage(
    query: { from?: string; to?: string; owner?: string } = {},
    options?: RequestOptions,
  ): Promise<TenantUsage> {
    return this.#transport.json('GET', '/v1/usage', { ...options, query })
  }

  /** Erases all that an end user owns. `owner` is as in a session's summary, such as `user:alice`. */
  eraseUser(owner: string, options?: RequestOptions): Promise<void> {
    return this.#transport.json('DELETE', `/v1/users/${encodeURIComponent(owner)}`, options)
  }

  me(options?: RequestOptions): Promise<Me> {
    return this.#transport.json('GET', '/v1/me', options)
  }

  agents(options?: RequestOptions): Promise<AgentSummary[]> {
    return this.#transport.all('/v1/agents', options)
  }

  /** Any other route, such as a plugin's. */
  request<Result>(method: string, path: string, request?: Request): Promise<Result> {
    return this.#transport.json(method, path, request)
  }

  /** For an admin of the tenant `default`. */
  fleet(options?: RequestOptions): Promise<Fleet> {
    return this.#transport.json('GET', '/v1/fleet', options)
  }

  /** The modules with which plugins draw their tools and events. */
  renderers(options?: RequestOptions): Promise<Renderer[]> {
    return this.#transport.all('/v1/renderers', options)
  }
}
