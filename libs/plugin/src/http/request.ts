import type { Identity, KeyScope, Problem } from '@drover/contracts/http'
import type { Caller } from '@drover/contracts/store'
import type { Lease } from '@drover/kernel/byte-budget'
import type {} from 'fastify'

declare module 'fastify' {
  interface FastifySchema {
    /** The body of the example in `/docs`. For a route with no `body` schema, a file's name. */
    example?: unknown
  }

  interface FastifyContextConfig {
    /**
     * The scope that a credential needs for this route. The default is `read` for GET and HEAD, and
     * `run` for other methods. A `public` route needs no credential, and must be outside `/v1`.
     */
    scope?: KeyScope | 'public'
    /** A second scope that admits an end user, who then reaches only their own data. */
    ownScope?: KeyScope
    /**
     * Returns fields to add to this route's error replies, for clients that expect another format.
     * It is not called for an `INTERNAL` error.
     */
    extendProblem?(problem: Problem): object
  }

  interface FastifySchema {
    /** The route's title in the OpenAPI document. */
    summary?: string
    /** Leaves the route out of the OpenAPI document. */
    hide?: boolean
  }

  interface FastifyRequest {
    /** The tenant, principal and scopes that the request acts with. A public route has none. */
    identity: Identity
    /** Who made the request, for `ctx.agents` and the store. Reading it on a public route throws. */
    readonly caller: Caller
    /**
     * The `Idempotency-Key` header, if there is one. An end user's key is rewritten so that it
     * cannot match another user's. Reading it throws `INVALID_REQUEST` unless the header has 1 to
     * 255 characters.
     */
    readonly idempotencyKey: string | undefined
    /**
     * Frees the memory of the body. It is set only if the body is large. Call it before a long
     * wait, and keep no reference to the body.
     */
    dropBody?: () => void
  }

  interface FastifyReply {
    /**
     * This response's reservation of memory. Pass it to a call that loads large content, such as
     * `sessions.follow`, so that the content counts against the limit for responses. It is
     * undefined if the `response-buffers` row is disabled.
     */
    readonly lease?: ResponseLease
  }
}

/**
 * One response's share of the memory that unread responses may take. It is released when the
 * response closes. A client that stops reading is disconnected if others are waiting for memory.
 */
export interface ResponseLease extends Lease {
  /**
   * Counts bytes that are already loaded and about to be written to `reply.raw`. It never waits.
   * Call the returned function once they have been sent.
   */
  cover(bytes: number): () => void
}
