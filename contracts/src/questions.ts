import { z } from 'zod'
import { Id } from './ids.ts'

/** The kind that `ask_user_question` calls park under. */
export const QUESTION = 'question'

/** One question that an agent asks. */
export const Question = z.object({
  id: z.string().max(128).optional(),
  question: z.string().trim().min(1).max(10_000),
  header: z.string().max(200).optional().describe('A short heading'),
  options: z
    .array(
      z.object({ label: z.string().min(1).max(500), description: z.string().max(2000).optional() }),
    )
    .max(50)
    .optional()
    .describe('Choices to offer. The user may still answer in their own words'),
  multi_select: z.boolean().optional().describe('Several options may be chosen'),
})
export type Question = z.infer<typeof Question>

/** The questions of one call. */
export const Questions = z.array(Question).min(1).max(20)

/** The `detail` in the `tool/parked` event of an `ask_user_question` call. */
export const QuestionDetail = z.object({
  questions: Questions,
  expiresAt: z.iso.datetime().optional().describe('When the model is told that nobody answered'),
})
export type QuestionDetail = z.infer<typeof QuestionDetail>

/** A call whose questions have not been answered yet. */
export const PendingQuestion = QuestionDetail.extend({
  id: Id,
  session: Id,
  askedAt: z.iso.datetime(),
})
export type PendingQuestion = z.infer<typeof PendingQuestion>

/** The response of `GET /v1/questions`. */
export const QuestionPage = z.object({
  items: z.array(PendingQuestion),
  next: z.string().nullable(),
})

const Text = z.string().max(100_000)

/** The answers to one call's questions. */
export const Answers = z
  .array(
    z.union([Text, z.array(Text).max(100), z.null()], 'must be text, a list of labels or null'),
  )
  .describe(
    "One for each question, in order: text or an option's label, a list of labels, or null for no answer",
  )
export type Answers = z.infer<typeof Answers>

/** The body of `POST /v1/questions/:id`. */
export const AnswerRequest = z.strictObject({ answers: Answers })

/** Identifies the call whose answers were committed. */
export const Answered = z.object({ id: Id, session: Id })
export type Answered = z.infer<typeof Answered>
