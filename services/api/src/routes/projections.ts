import { DroverError } from '@drover/contracts/errors'
import { IdParams } from '@drover/contracts/http'
import { Id } from '@drover/contracts/ids'
import type {} from '@drover/plugin/http'
import type { RuntimeContext } from '@drover/runtime/context'
import { z } from 'zod'

export const inject = ['http', 'sessions', 'roster']

/** Serves the state that a plugin's projection computes from a session's log. */
export function apply({ http: { app }, sessions, roster }: RuntimeContext): void {
  app.get(
    '/v1/sessions/:id/projections/:name',
    {
      schema: {
        summary: "Fold a session's log with a plugin's projection",
        params: IdParams.extend({ name: Id }),
        response: { 200: z.unknown().describe("The projection's state") },
      },
    },
    async ({ identity: { tenant }, params: { id, name } }, reply) => {
      const session = await sessions.get({ tenant, id })
      // A session's agent may have been removed. The deployment's own projections still apply.
      const engagement = roster.has(session.agent)
        ? await roster.mount(session.agent, session)
        : undefined
      try {
        const projections = sessions.projections.list(engagement?.scope)
        const projection = projections.findLast((candidate) => candidate.name === name)
        if (projection)
          return reply
            .type('application/json')
            .send(JSON.stringify((await sessions.project(session, projection)) ?? null))
        const known = projections.map((other) => other.name).join(', ') || 'none'
        throw new DroverError(
          'NOT_FOUND',
          `no plugin in api has a projection "${name}" (there are: ${known})`,
        )
      } finally {
        engagement?.release()
      }
    },
  )
}
