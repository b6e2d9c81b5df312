import type { Context } from '@deepseek-ai/cordis'
import { DroverError, parseOrThrow } from '@drover/contracts/errors'
import {
  type Answered,
  Answers,
  type PendingQuestion,
  QUESTION,
  type QuestionDetail,
} from '@drover/contracts/questions'
import type { Page } from '@drover/contracts/sessions'
import type { Caller } from '@drover/contracts/store'
import type { WaitingQuery } from './approvals.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    questions: Questions
  }
}

/** What agents have asked with `ask_user_question`, from any service. */
export interface Questions {
  /** Those that still wait, the oldest session's first. */
  list(query?: WaitingQuery): Promise<Page<PendingQuestion, string>>
  /** The same answers again are harmless. Throws NOT_FOUND, INVALID_REQUEST, ALREADY_DECIDED or CONFLICT (it was cancelled). */
  answer(id: string, answers: Answers, caller?: Caller): Promise<Answered>
}

export const inject = ['parked']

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
