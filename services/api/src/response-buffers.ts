import type { ServerResponse } from 'node:http'
import type { Context } from '@deepseek-ai/cordis'
import { DroverError } from '@drover/contracts/errors'
import { LIMITS, MB } from '@drover/contracts/limits'
import { ByteBudget, Lease } from '@drover/kernel/byte-budget'
import type { ResponseLease } from '@drover/plugin/http'
import type { FastifyReply } from 'fastify'
import { z } from 'zod'

export const Config = z.strictObject({
  megabytes: z
    .int()
    .positive()
    .default(128)
    .describe('Large responses that clients have not taken yet. One tenant may have a quarter'),
  stallSeconds: z
    .number()
    .positive()
    .default(30)
    .describe('While others wait for room, a client that reads nothing for this long is cut off'),
})

/** How long a client may stall on bytes that the budget had no room for. */
const OVERDRAFT_MS = 1000

/** The memory of one response. */
class SocketLease extends Lease implements ResponseLease {
  readonly #response: ServerResponse
  readonly #stallMs: number
  #isOverdrawn = false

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
        (this.#isOverdrawn || (this.held && budget.isContended(tenant)))
      )
        response.destroy()
      else response.setTimeout(stallMs)
    })
  }

  /** Counts bytes that are about to be written, if they were not counted before they were loaded. Call the result once they are sent. */
  cover(bytes: number): () => void {
    const wasHeld = this.held
    this.#isOverdrawn = !this.tryAcquire(bytes)
    if (this.held || this.#isOverdrawn)
      this.#response.setTimeout(this.#isOverdrawn ? OVERDRAFT_MS : this.#stallMs)
    return () => {
      this.#isOverdrawn = false
      if (!wasHeld) this.release()
    }
  }
}

export const inject = ['http']

/** Bounds the memory that responses take while their clients are slow to read them. */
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

  /** Waits in a refused caller's place, so that stalled clients are cut off and its next try finds room. */
  function askForRoom(tenant: string, weight: number): void {
    if (budget.waiting(tenant) > 0) return
    const signal = AbortSignal.timeout(Math.ceil(3 * stallSeconds * 1000))
    budget.run(tenant, () => {}, { weight, signal }).catch(() => {})
  }

  app.addHook('onSend', (request, reply, payload, done) => {
    const bytes = typeof payload === 'string' || Buffer.isBuffer(payload) ? payload.length : 0
    // What needs no credential, such as the console, is the same for everybody.
    if (bytes <= LIMITS.smallBytes || !request.identity) return done()
    // Any other request has had its effect, so its caller must get the answer.
    if (request.method === 'GET' && !reply.lease?.tryAcquire(bytes)) {
      askForRoom(request.identity.tenant, bytes)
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
