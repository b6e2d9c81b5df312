import { QUESTION } from '@drover/contracts/questions'
import type { Context } from '@drover/plugin'
import { expireCalls } from './expiry-timer.ts'

export const inject = ['journal', 'jobs']

const error = {
  code: 'TIMEOUT',
  message: 'Nobody answered in time. Use your own judgement, and say what you assumed.',
}

/** Resumes a turn whose question is unanswered after the agent's `approvals.expireSeconds`. */
export function apply(ctx: Context): void {
  expireCalls(ctx, {
    kind: QUESTION,
    job: 'question-expiry',
    payloadOf: ({ callId }) => callId,
    answerOf: (callId) => ({ callId, error }),
  })
}
