import { DroverError, parseOrThrow } from '@drover/contracts/errors'
import { Answers, QUESTION, type QuestionDetail } from '@drover/contracts/questions'
import type { Context } from '@drover/plugin'

export const inject = ['parked']

/** Provides `ctx.questions`, which is `ctx.parked` for the calls of `ask_user_question`. */
export function apply(ctx: Context): void {
  const { parked } = ctx
  ctx.provide('questions', {
    async list(query) {
      const { items, next } = await parked.list(QUESTION, query)
      return {
        items: items.map(({ id, session, askedAt, detail }) => ({
          id,
          session,
          ...(detail as QuestionDetail),
          askedAt,
        })),
        next,
      }
    },

    async answer(id, answers, caller) {
      const output = parseOrThrow(Answers, answers, 'INVALID_REQUEST', 'answers')
      const { session, detail } = await parked.get(id, { caller, kind: QUESTION })
      const { length } = (detail as QuestionDetail).questions
      if (output.length !== length)
        throw new DroverError(
          'INVALID_REQUEST',
          `answers: give one for each question, so ${length} and not ${output.length}`,
        )
      await parked.answer(id, { output }, { caller, kind: QUESTION })
      return { id, session }
    },
  })
}
