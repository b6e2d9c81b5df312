import { DroverError, type ErrorCode } from '@drover/contracts/errors'
import type { Problem } from '@drover/contracts/http'
import { problemWith } from '@drover/kernel/problem'
import type { FastifyError, FastifyReply } from 'fastify'

const CODE_BY_STATUS: Record<number, ErrorCode | undefined> = {
  404: 'NOT_FOUND',
  413: 'TOO_LARGE',
  415: 'UNSUPPORTED_MEDIA_TYPE',
}

/**
 * The error reply for an error. An unexpected error's message may hold secrets, so it is not sent.
 */
export function problemOf(error: unknown): Problem {
  const { statusCode = 500, message } = error as FastifyError
  const code =
    error instanceof DroverError
      ? error.code
      : statusCode >= 500
        ? 'INTERNAL'
        : (CODE_BY_STATUS[statusCode] ?? 'INVALID_REQUEST')
  const detail =
    code === 'INTERNAL'
      ? "something went wrong in Drover; the service's log has the cause"
      : message
  return problemWith(code, detail)
}

export function sendProblem(reply: FastifyReply, problem: Problem, retryAfterMs = 0): FastifyReply {
  if (problem.status === 401) reply.header('www-authenticate', 'Bearer')
  const isBusy = problem.status === 429 || problem.status === 503
  // No wait helps against a quota on what a tenant stores.
  if (retryAfterMs > 0 || (isBusy && problem.code !== 'QUOTA_EXCEEDED'))
    reply.header('retry-after', `${Math.ceil(retryAfterMs / 1000) || 1}`)
  return reply.code(problem.status).type('application/problem+json').send(JSON.stringify(problem))
}
