import type { Context } from '@deepseek-ai/cordis'
import { callerOf } from '@drover/api/http'
import {
  ApprovalDecision,
  ApprovalPage,
  DecidedApproval,
  ParkedQuery,
} from '@drover/contracts/approvals'
import { IdParams } from '@drover/contracts/http'
import type {} from '../client/approvals.ts'

export const inject = ['http', 'approvals']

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
        params: IdParams,
        body: ApprovalDecision,
        response: { 200: DecidedApproval },
      },
    },
    (request) => approvals.decide(request.params.id, request.body, callerOf(request)),
  )
}
