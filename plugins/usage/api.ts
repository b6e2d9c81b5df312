import { FindCheckpoint } from '@drover/contracts/context'
import { IdParams } from '@drover/contracts/http'
import { refOf } from '@drover/contracts/sessions'
import { GetUsage, SessionUsage, TenantUsage, UsageQuery } from '@drover/contracts/usage'
import type { Context } from '@drover/plugin'
import type {} from '@drover/plugin/http'
import { headerTokens } from '@drover/session/size'
import { fold, INITIAL_STATE } from '@drover/session/state'

export const inject = ['http', 'store', 'sessions']

/** Adds the routes that report the usage of a tenant, an end user or a session. */
export function apply({ http: { app }, store, sessions }: Context): void {
  app.get(
    '/v1/usage',
    {
      schema: {
        summary: "Get the tenant's or an end user's usage, by day and agent",
        querystring: UsageQuery,
        response: { 200: TenantUsage },
      },
    },
    ({ identity: { tenant }, query }) => store.ask(undefined, GetUsage, { tenant, query }),
  )

  app.get(
    '/v1/sessions/:id/usage',
    {
      schema: {
        summary: "Get a session's usage, by turn",
        params: IdParams,
        response: { 200: SessionUsage },
      },
    },
    async ({ identity: { tenant }, params: { id } }) => {
      const session = refOf(await sessions.get({ tenant, id }))
      const checkpoint = await store.ask(session, FindCheckpoint, { session })
      let state = INITIAL_STATE
      for await (const page of store.pages(session, { after: Math.max(0, checkpoint - 1) }))
        state = fold(page, state)
      let turns: SessionUsage['turns'] = []
      for await (const page of store.pages(session, {
        until: state.head,
        types: ['turn/end', 'session/forked'],
      })) {
        for (const { type, data } of page) {
          if (type === 'turn/end')
            turns.push({ turn: data.turn, reason: data.reason, usage: data.usage })
          else turns = []
        }
      }
      const { usage, context, header } = state
      const tokens = Math.max(
        context.reported,
        context.estimated + (header ? headerTokens(header) : 0),
      )
      return { usage, context: { tokens, window: header?.route.contextWindow }, turns }
    },
  )
}
