import { ParkedQuery } from '@drover/contracts/approvals'
import { CallPage, CallResult } from '@drover/contracts/calls'
import { IdParams } from '@drover/contracts/http'
import { Answered } from '@drover/contracts/questions'
import type { Context } from '@drover/plugin'
import type {} from '@drover/plugin/http'

export const inject = ['http', 'calls']

/** Serves `/v1/calls`. */
export function apply({ http: { app }, calls }: Context): void {
  app.get(
    '/v1/calls',
    {
      schema: {
        summary: 'List the calls that wait for the caller to run them',
        querystring: ParkedQuery,
        response: { 200: CallPage },
      },
    },
    ({ identity: { tenant }, query }) => calls.list({ ...query, tenant }),
  )

  app.post(
    '/v1/calls/:id',
    {
      schema: {
        summary: "Answer a call of one of the caller's tools",
        example: { output: 'The parcel is in Lyon' },
        params: IdParams,
        body: CallResult,
        response: { 200: Answered },
      },
    },
    ({ params, body, caller }) => calls.answer(params.id, body, caller),
  )
}
