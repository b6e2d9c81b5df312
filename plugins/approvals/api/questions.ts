import { ParkedQuery } from '@drover/contracts/approvals'
import { IdParams } from '@drover/contracts/http'
import { Answered, AnswerRequest, QuestionPage } from '@drover/contracts/questions'
import type { Context } from '@drover/plugin'
import type {} from '@drover/plugin/http'

export const inject = ['http', 'questions']

/** Serves `/v1/questions`. */
export function apply({ http: { app }, questions }: Context): void {
  app.get(
    '/v1/questions',
    {
      schema: {
        summary: 'List the questions that wait for an answer',
        querystring: ParkedQuery,
        response: { 200: QuestionPage },
      },
    },
    ({ identity: { tenant }, query }) => questions.list({ ...query, tenant }),
  )

  app.post(
    '/v1/questions/:id',
    {
      config: { scope: 'approve', ownScope: 'run' },
      schema: {
        summary: "Answer an agent's questions",
        example: { answers: ['Blue'] },
        params: IdParams,
        body: AnswerRequest,
        response: { 200: Answered },
      },
    },
    ({ params, body, caller }) => questions.answer(params.id, body.answers, caller),
  )
}
