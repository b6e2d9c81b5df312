import { type Context, z } from 'drover-harness/plugin'
import type {} from 'drover-harness/plugin/http'

export const service = 'api'
export const inject = ['http', 'agents', 'sessions']

/** Routes as a user writes them: with the default scope, with another, with none, and a stream. */
export function apply({ http, agents, sessions }: Context): void {
  const schema = { summary: 'Summarise a text', body: z.object({ text: z.string() }) }
  http.app.post('/v1/summaries', { schema }, async ({ body, caller, idempotencyKey }, reply) => {
    const options = { caller, key: idempotencyKey, wait: false }
    const { id, session, ...run } = await agents.run({ content: body.text }, options)
    if (run.status === 'finished') return { session, text: run.text }
    async function* events() {
      for await (const { growth } of http.followRun(reply, { session, run: id, after: 0 }))
        if (growth?.text) yield `data: ${JSON.stringify(growth.text)}\n\n`
    }
    return http.sendEventStream(reply.header('drover-session', session), events())
  })

  http.app.get(
    '/v1/summaries/:id/author',
    {
      config: { scope: 'approve', ownScope: 'run', extendProblem: ({ code }) => ({ why: code }) },
      schema: { params: z.object({ id: z.string() }) },
    },
    async ({ identity: { tenant }, params: { id } }) => ({
      author: (await sessions.get({ tenant, id })).owner,
    }),
  )

  http.app.get('/summaries/about', { config: { scope: 'public' } }, async () => ({ version: 1 }))
}
