import type { Context } from '@deepseek-ai/cordis'
import { QUESTION, type QuestionDetail } from '@drover/contracts/questions'
import type {} from '@drover/session-store/work/jobs'
import { answerCall } from './answer-call.ts'

export const inject = ['journal', 'jobs']

const EXPIRY = 'question-expiry'
const error = {
  code: 'TIMEOUT',
  message: 'Nobody answered in time. Use your own judgement, and say what you assumed.',
}

/** Lets a turn go on once its question has waited as long as an approval may. */
export function apply(ctx: Context): void {
  const { journal, jobs } = ctx
  ctx.on('store/before-commit', (events) => {
    const last = events.at(-1)
    if (last?.type !== 'tool/parked' || last.data.kind !== QUESTION) return undefined
    const expiresAt = (last.data.detail as QuestionDetail | undefined)?.expiresAt
    return expiresAt
      ? [{ kind: EXPIRY, payload: last.data.callId, due: Date.parse(expiresAt) }]
      : undefined
  })
  ctx.effect(() =>
    jobs.handle(EXPIRY, ({ uid, payload }) =>
      answerCall(journal, uid, { callId: payload as string, error }),
    ),
  )
}
