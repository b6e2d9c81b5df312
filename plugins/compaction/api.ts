import { randomUUID } from 'node:crypto'
import { RequestCompaction } from '@drover/contracts/context'
import { Committed, IdParams } from '@drover/contracts/http'
import type { Context } from '@drover/plugin'
import type {} from '@drover/plugin/http'

export const inject = ['http', 'store']

/** Adds the route that requests a compaction. */
export function apply({ http: { app }, store }: Context): void {
  app.post(
    '/v1/sessions/:id/compact',
    {
      schema: {
        summary: 'Summarise the older history, before the next request',
        params: IdParams,
        response: { 202: Committed },
      },
    },
    async (request, reply) => {
      const {
        caller,
        params: { id },
      } = request
      const key = request.idempotencyKey ?? randomUUID()
      return reply
        .code(202)
        .send(
          await store.ask({ tenant: caller.tenant, id }, RequestCompaction, { caller, key, id }),
        )
    },
  )
}
