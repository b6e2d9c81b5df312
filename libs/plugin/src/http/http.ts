import type { SessionEvent } from '@drover/contracts/events'
import type { KeyScope } from '@drover/contracts/http'
import type { Delta } from '@drover/contracts/live'
import type { RunStatus } from '@drover/contracts/runs'
import type { SessionInfo } from '@drover/contracts/sessions'
import type { Caller } from '@drover/contracts/store'
import type { Growth } from '@drover/session/live-reply'
import type {
  FastifyBaseLogger,
  FastifyInstance,
  FastifyReply,
  FastifyRequest,
  RawReplyDefaultExpression,
  RawRequestDefaultExpression,
  RawServerDefault,
  RouteOptions,
} from 'fastify'
import type { ZodTypeProvider } from 'fastify-type-provider-zod'

declare module '@deepseek-ai/cordis' {
  interface Context {
    /** The HTTP server. Available in `api`. */
    http: Http
  }
}

/** A Fastify instance whose routes take zod schemas. */
export type HttpApp = FastifyInstance<
  RawServerDefault,
  RawRequestDefaultExpression,
  RawReplyDefaultExpression,
  FastifyBaseLogger,
  ZodTypeProvider
>

/**
 * The HTTP server of the `api` service.
 *
 * Every route needs a credential with the route's scope. During an end user's request, every call
 * to the store is made as that user, so a route cannot read another user's data by mistake. To
 * reply with an error, throw a `DroverError`: its code decides the status.
 *
 * @example
 * export const service = 'api'
 * export const inject = ['http', 'agents']
 *
 * export function apply({ http, agents }: Context): void {
 *   http.app.post(
 *     '/v1/summaries',
 *     { config: { scope: 'run' }, schema: { body: z.object({ text: z.string() }) } },
 *     ({ body, caller, idempotencyKey }) =>
 *       agents.run({ content: `Summarise: ${body.text}` }, { caller, key: idempotencyKey }),
 *   )
 * }
 */
export interface Http {
  /** Add routes and hooks to it while the plugin is being applied. Later, Fastify refuses them. */
  readonly app: HttpApp
  /** Every route that has been added so far. */
  readonly routes: readonly RouteOptions[]

  /**
   * Checks a scope inside a handler, for a route whose scope depends on its body. The arguments
   * mean the same as in a route's `config`. Throws `FORBIDDEN`, or returns the caller to act as.
   */
  authorize(request: FastifyRequest, scope: KeyScope, ownScope?: KeyScope): Caller

  /**
   * For a public route that checks its sender itself. Runs the `api/admit` listeners, which count
   * the request towards its tenant's quota. Throws if one refuses it.
   */
  admit(sender: { tenant: string; principal: string }): Promise<void>

  /**
   * A signal for a handler's waits. It aborts when the client disconnects, when its credential
   * stops being valid, or when this replica's time to shut down runs out.
   */
  signalOf(reply: FastifyReply): AbortSignal

  /**
   * Replies with server-sent events. Each string holds whole events, such as `data: 1\n\n`. The
   * next string is requested only when the client is keeping up. The response ends when `events`
   * ends or throws, so `events` should stop when `signalOf(reply)` aborts.
   */
  sendEventStream(reply: FastifyReply, events: AsyncIterable<string>): Promise<void>

  /**
   * Waits for a run that the request's caller started with `wait: false`, until it has finished or
   * has `calls` for its caller.
   */
  waitForRun(reply: FastifyReply, run: RunStatus): Promise<RunStatus>

  /**
   * Follows one run as the request's caller: its events and its streamed text, up to and including
   * `run/finished`. Input messages are left out. It ends early when the signal aborts.
   */
  followRun(reply: FastifyReply, position: RunPosition): AsyncIterable<RunItem>

  /**
   * Finds the session for a conversation id that a client chose. Two end users who choose the same
   * id get different sessions. The id of one of the caller's own sessions stands for that session.
   */
  findThread(caller: Caller, threadId: string): Promise<Thread>
}

/** Where `followRun` starts reading. */
export interface RunPosition {
  /** The session's id. If `sessions.get` has found it for the caller, give that to save a query. */
  session: string | SessionInfo
  /** The run's id. Without it, the rest of the open turn is followed, up to `turn/end`. */
  run?: string
  /** Events up to this seq are skipped. It must be less than the seq of the run's message. */
  after: number
  /** If false, only the events that are stored now are read, and nothing is waited for. */
  wait?: boolean
  /** The default is `signalOf(reply)`. */
  signal?: AbortSignal
}

/** An event of a run, or a piece of its streamed text. */
export interface RunItem {
  item: SessionEvent | Delta
  /** The text and reasoning that the item adds to the model's reply, if any. */
  growth: Growth | undefined
}

/** The session behind a client's conversation id. */
export interface Thread {
  /** The session's id. Start runs with it. */
  id: string
  /** Undefined until the first run has created the session. */
  session: SessionInfo | undefined
}
