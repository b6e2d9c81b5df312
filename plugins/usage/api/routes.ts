import { Readable } from 'node:stream'
import { FindCheckpoint } from '@drover/contracts/context'
import { IdParams } from '@drover/contracts/http'
import { refOf } from '@drover/contracts/sessions'
import {
  ALL_TENANTS,
  GetUsage,
  MAX_USAGE_ITEMS,
  SessionUsage,
  TenantUsage,
  USAGE_GROUPS,
  UsageQuery,
} from '@drover/contracts/usage'
import { type Context, z } from '@drover/plugin'
import { requireOperator } from '@drover/plugin/http'
import { headerTokens } from '@drover/session/size'
import { fold, INITIAL_STATE } from '@drover/session/state'
import { csvHeader, csvRows } from './csv.ts'

const PAGE_ITEMS = 1000

function withDefaults(query: UsageQuery, ownTenant: string) {
  const groups = new Set(query.groupBy ?? (['day', 'agent'] as const))
  const { tenant = groups.has('tenant') ? ALL_TENANTS : ownTenant } = query
  // Two tenants may use the same id for different people.
  if (tenant === ALL_TENANTS && groups.has('owner')) groups.add('tenant')
  return {
    ...query,
    tenant,
    groupBy: USAGE_GROUPS.filter((group) => groups.has(group)),
    // It is fixed here, so that the pages of a CSV agree across midnight.
    to: query.to ?? new Date().toISOString().slice(0, 10),
    limit: query.limit ?? (query.groupBy ? PAGE_ITEMS : MAX_USAGE_ITEMS),
  }
}

export const inject = ['http', 'store', 'sessions']

/** Adds the routes that report the usage of tenants, end users and sessions. */
export function apply({ http: { app }, store, sessions }: Context): void {
  app.get(
    '/v1/usage',
    {
      schema: {
        summary: 'Get turns, failures, steps, latency and cost, by any grouping',
        querystring: UsageQuery,
        response: {
          200: {
            content: {
              'application/json': { schema: TenantUsage },
              'text/csv': { schema: z.string() },
            },
          },
        },
      },
    },
    async ({ identity, caller, headers, query: asked }, reply) => {
      const query = withDefaults(asked, identity.tenant)
      if (query.tenant !== identity.tenant || query.groupBy.includes('tenant'))
        requireOperator(identity, 'see usage across tenants')
      const page = (paging: Partial<UsageQuery>): Promise<TenantUsage> =>
        store.ask(undefined, GetUsage, {
          tenant: identity.tenant,
          caller,
          query: { ...query, ...paging },
        })
      if (query.format ? query.format === 'json' : !headers.accept?.startsWith('text/csv'))
        return page({})

      // The first page is read before the reply starts, so that an error still gets its status.
      const first = await page({})
      async function* lines(): AsyncGenerator<string> {
        yield csvHeader(query.groupBy)
        for (let report = first; ; report = await page({ after: report.next })) {
          yield csvRows(query.groupBy, report.items)
          if (report.next === null) return
        }
      }
      return reply
        .type('text/csv; charset=utf-8')
        .header('content-disposition', 'attachment; filename="usage.csv"')
        .send(Readable.from(lines(), { objectMode: false }) as never)
    },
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
