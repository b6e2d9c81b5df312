import type { ServerResponse } from 'node:http'
import { DroverError } from '@drover/contracts/errors'
import { LIMITS, MB } from '@drover/contracts/limits'
import { ByteBudget, Lease } from '@drover/kernel/byte-budget'
import type { Context } from '@drover/plugin'
import type { ResponseLease } from '@drover/plugin/http'
import type { FastifyReply } from 'fastify'
import { z } from 'zod'

export const Config = z.strictObject({
  megabytes: z
    .int()
    .positive()
    .default(128)
    .describe(
      'Memory for large responses that clients have not read. One tenant may use a quarter',
    ),
  stallSeconds: z
    .number()
    .positive()
    .default(30)
    .describe(
      'A client that reads nothing for this long is disconnected, if others wait for memory',
    ),
})

/** How long a client may stall while its response holds bytes beyond the budget. */
const OVER_BUDGET_STALL_MS = 1000

/** One response's share of the budget. It disconnects a client that has stopped reading. */
class SocketLease extends Lease implements ResponseLease {
  readonly #response: ServerResponse
  readonly #stallMs: number
  #isOverBudget = false

  constructor(budget: ByteBudget, tenant: string, response: ServerResponse, stallMs: number) {
    const closed = new AbortController()
    super(budget, tenant, closed.signal)
    this.#response = response
    this.#stallMs = stallMs
    const close = (): void => {
      closed.abort(new DroverError('UNAVAILABLE', 'the connection was closed'))
      this.release()
    }
    if (response.destroyed) close()
    response.once('close', close).on('timeout', () => {
      if (
        response.writableLength > 0 &&
        (this.#isOverBudget || (this.held && budget.isContended(tenant)))
      )
        response.destroy()
      else response.setTimeout(stallMs)
    })
  }

  cover(bytes: number): () => void {
    const wasHeld = this.held
    this.#isOverBudget = !this.tryAcquire(bytes)
    if (this.held || this.#isOverBudget)
      this.#response.setTimeout(this.#isOverBudget ? OVER_BUDGET_STALL_MS : this.#stallMs)
    return () => {
      this.#isOverBudget = false
      if (!wasHeld) this.release()
    }
  }
}

export const inject = ['http']

/** Limits the memory of responses whose clients are slow to read them. */
export function apply(
  { http: { app } }: Context,
  { megabytes, stallSeconds }: z.infer<typeof Config>,
): void {
  const budget = new ByteBudget(megabytes * MB, { perTenant: (megabytes * MB) / 4 })
  const leases = new WeakMap<FastifyReply, ResponseLease>()

  app.decorateReply('lease', {
    getter() {
      const lease =
        leases.get(this) ??
        new SocketLease(budget, this.request.identity?.tenant ?? '', this.raw, stallSeconds * 1000)
      leases.set(this, lease)
      return lease
    },
  })

  /**
   * Queues for memory on behalf of a refused request. The budget then counts as contended, so
   * stalled clients are disconnected and a retry succeeds.
   */
  function queueForMemory(tenant: string, weight: number): void {
    if (budget.waiting(tenant) > 0) return
    const signal = AbortSignal.timeout(Math.ceil(3 * stallSeconds * 1000))
    budget.run(tenant, () => {}, { weight, signal }).catch(() => {})
  }

  app.addHook('onSend', (request, reply, payload, done) => {
    const bytes = typeof payload === 'string' || Buffer.isBuffer(payload) ? payload.length : 0
    // Public responses, such as the console's files, share one buffer, so they are not counted.
    if (bytes <= LIMITS.smallBytes || !request.identity) return done()
    // Only a GET can be refused. Other requests have had their effect and must be answered.
    if (request.method === 'GET' && !reply.lease?.tryAcquire(bytes)) {
      queueForMemory(request.identity.tenant, bytes)
      return done(
        new DroverError(
          'OVERLOADED',
          'too many large responses are waiting to be read. Try again later',
        ),
      )
    }
    reply.lease?.cover(bytes)
    done()
  })
}
