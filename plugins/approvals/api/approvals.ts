import {
  ApprovalDecision,
  ApprovalPage,
  DecidedApproval,
  ParkedQuery,
} from '@drover/contracts/approvals'
import { IdParams } from '@drover/contracts/http'
import type { Context } from '@drover/plugin'
import type {} from '@drover/plugin/http'

export const inject = ['http', 'approvals']

/** Serves `/v1/approvals`. */
export function apply({ http: { app }, approvals }: Context): void {
  app.get(
    '/v1/approvals',
    {
      schema: {
        summary: 'List the calls that wait for an approval',
        querystring: ParkedQuery,
        response: { 200: ApprovalPage },
      },
    },
    ({ identity: { tenant }, query }) => approvals.list({ ...query, tenant }),
  )

  app.post(
    '/v1/approvals/:id',
    {
      config: { scope: 'approve' },
      schema: {
        summary: 'Allow or deny a call',
        example: { decision: 'deny', reason: 'The amount is too high' },
        params: IdParams,
        body: ApprovalDecision,
        response: { 200: DecidedApproval },
      },
    },
    ({ params, body, caller }) => approvals.decide(params.id, body, caller),
  )
}
