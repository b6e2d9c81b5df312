import { IdParams } from '@drover/contracts/http'
import {
  CountInbox,
  DECISION_DAYS,
  DecisionPage,
  DecisionQuery,
  GetInboxItem,
  InboxCount,
  InboxItem,
  InboxPage,
  InboxQuery,
  ListDecisions,
  ListInbox,
} from '@drover/contracts/inbox'
import type { Context } from '@drover/plugin'
import type {} from '@drover/plugin/http'

export const inject = ['http', 'store']

/** Serves `/v1/inbox`. */
export function apply({ http: { app }, store }: Context): void {
  app.get(
    '/v1/inbox',
    {
      schema: {
        summary: 'List the approvals and questions that wait, in short',
        querystring: InboxQuery,
        response: { 200: InboxPage },
      },
    },
    ({ identity: { tenant }, query }) => store.ask(undefined, ListInbox, { tenant, query }),
  )

  app.get(
    '/v1/inbox/count',
    {
      schema: {
        summary: 'Count the approvals and questions that wait',
        response: { 200: InboxCount },
      },
    },
    ({ identity: { tenant } }) => store.ask(undefined, CountInbox, { tenant }),
  )

  app.get(
    '/v1/inbox/decisions',
    {
      schema: {
        summary: `List the decisions of the last ${DECISION_DAYS} days, newest first`,
        querystring: DecisionQuery,
        response: { 200: DecisionPage },
      },
    },
    ({ identity: { tenant }, query }) => store.ask(undefined, ListDecisions, { tenant, query }),
  )

  app.get(
    '/v1/inbox/:id',
    {
      schema: {
        summary: 'Get an approval or a question, with its context and its outcome',
        params: IdParams,
        response: { 200: InboxItem },
      },
    },
    ({ caller, params: { id } }) => store.ask(undefined, GetInboxItem, { caller, id }),
  )
}
