/** An approval or a question ends an AG-UI run with an interrupt, and a later run resumes it. */
import type { Interrupt, ResumeEntry } from '@ag-ui/core'
import { DroverError, parseOrThrow } from '@drover/contracts/errors'
import type { ChatPause, ChatRequest } from '@drover/plugin/http'
import { z } from 'zod'

const Verdict = z.object({ approved: z.boolean(), reason: z.string().optional() })

const APPROVAL_SCHEMA = {
  type: 'object',
  properties: { approved: { type: 'boolean' }, reason: { type: 'string' } },
  required: ['approved'],
}
const ANSWERS_SCHEMA = {
  type: 'object',
  properties: { answers: { type: 'array' } },
  required: ['answers'],
}

/** `isShown` says whether the client has a call. It lacks a subagent's, and its own until they are allowed. */
export function interruptsOf(
  { approvals, questions }: ChatPause,
  isShown: (call: string) => boolean,
): Interrupt[] {
  const about = (id: string) => (isShown(id) ? { toolCallId: id } : {})
  return [
    ...approvals.map(({ id, name, reason, expiresAt, arguments: json }) => ({
      id: `approval:${id}`,
      reason: isShown(id) ? 'tool_call' : 'confirmation',
      message: reason ?? `Allow ${name}?`,
      ...about(id),
      responseSchema: APPROVAL_SCHEMA,
      expiresAt,
      metadata: { arguments: json },
    })),
    ...questions.map(({ id, questions, expiresAt }) => ({
      id: `question:${id}`,
      reason: 'input_required',
      ...about(id),
      responseSchema: ANSWERS_SCHEMA,
      metadata: { detail: { questions, expiresAt } },
    })),
  ]
}

/** The client's responses to interrupts. */
export function responsesOf(
  entries: readonly ResumeEntry[],
): Pick<ChatRequest, 'verdicts' | 'answers'> {
  const verdicts = []
  const answers = []
  for (const { interruptId, status, payload } of entries) {
    const [, kind, id] = /^(approval|question):(.+)$/.exec(interruptId) ?? []
    if (!id) throw new DroverError('NOT_FOUND', `the thread has no interrupt "${interruptId}"`)
    const cancels = status === 'cancelled'
    if (kind === 'question') answers.push({ id, answers: payload?.answers, cancels })
    else if (cancels) verdicts.push({ id, approved: false })
    else
      verdicts.push({ id, ...parseOrThrow(Verdict, payload, 'INVALID_REQUEST', 'resume: payload') })
  }
  return { verdicts, answers }
}
