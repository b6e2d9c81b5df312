import { Answers, QUESTION, type QuestionDetail, Questions } from '@drover/contracts/questions'
import type { Context } from '@drover/plugin'
import { defineTool, Parking } from '@drover/plugin'
import { z } from 'zod'

export const inject = ['tools']

const NO_ANSWER = '(No answer. Use your own judgement, and say what you assumed.)'

/** Commas separate the choices of a list, so they are quoted if one could be read as two. */
function textOfAnswer(answer: Answers[number] | undefined): string {
  const choices = [answer ?? []].flat().filter(Boolean)
  const isAmbiguous = choices.some((choice) => /[,"\n]/.test(choice)) && Array.isArray(answer)
  return choices.map((choice) => (isAmbiguous ? JSON.stringify(choice) : choice)).join(', ')
}

/** Registers `ask_user_question`, a tool that parks its call until a person answers. */
export function apply(ctx: Context): void {
  ctx.tools.register(
    defineTool({
      name: 'ask_user_question',
      description:
        'Ask the user, and wait for the answers. All work stops until somebody replies, which may take hours: ' +
        'ask only for a decision or a fact that you cannot do without and cannot find out, and ask everything at once.',
      input: z.object({ questions: Questions }),
      output: Answers,
      idempotent: true,
      execute({ questions }, { agent: { approvals } }) {
        const expiresAt =
          approvals.expireSeconds &&
          new Date(Date.now() + approvals.expireSeconds * 1000).toISOString()
        return new Parking(QUESTION, {
          questions,
          expiresAt: expiresAt || undefined,
        } satisfies QuestionDetail)
      },
      render: (answers, { questions }) =>
        questions
          .map(
            ({ question }, index) =>
              `Q: ${question}\nA: ${textOfAnswer(answers[index]) || NO_ANSWER}`,
          )
          .join('\n\n'),
    }),
  )
}
