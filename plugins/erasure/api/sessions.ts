import { EraseSession } from '@drover/contracts/erasure'
import { IdParams } from '@drover/contracts/http'
import { refOf } from '@drover/contracts/sessions'
import type { Context } from '@drover/plugin'
import type {} from '@drover/plugin/http'
import { z } from 'zod'

export const inject = ['http', 'sessions', 'store']

/** Adds the route that erases a session. */
export function apply({ http: { app }, sessions, store }: Context): void {
  const summary = 'Erase a session, with its subagents and its own workspace'
  app.delete(
    '/v1/sessions/:id',
    { schema: { summary, params: IdParams, response: { 204: z.undefined() } } },
    async ({ identity: { tenant }, params: { id } }, reply) => {
      const session = refOf(await sessions.get({ tenant, id }))
      await store.ask(session, EraseSession, session)
      return reply.code(204).send(undefined)
    },
  )
}
