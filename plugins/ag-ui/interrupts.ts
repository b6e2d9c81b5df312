// An approval or a question ends an AG-UI run with an interrupt, and a later run resumes it.
import { setTimeout as sleep } from 'node:timers/promises'
import type { Interrupt, ResumeEntry } from '@ag-ui/core'
import { type Approval, callKey } from '@drover/contracts/approvals'
import { DroverError, hasCode, parseOrThrow } from '@drover/contracts/errors'
import { SeqText } from '@drover/contracts/http'
import type { PendingQuestion } from '@drover/contracts/questions'
import type { Caller, Context, SessionEvent, SessionInfo } from '@drover/plugin'
import type { FastifyRequest } from 'fastify'
import { z } from 'zod'

/** How often a stream checks whether a subagent is waiting for a person. */
const POLL_MS = 1000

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

/**
 * The interrupt for an event that asks for an approval or an answer. Its id is the event's seq, so
 * resuming it needs no state but the log.
 */
export function interruptOf(event: SessionEvent): Interrupt | undefined {
  const id = `${event.seq}`
  if (event.type === 'approval/asked') {
    const { callId, name, reason, expiresAt } = event.data
    const message = reason ?? `Allow ${name}?`
    return {
      id,
      reason: 'tool_call',
      message,
      toolCallId: callId,
      responseSchema: APPROVAL_SCHEMA,
      expiresAt,
      metadata: { arguments: event.data.arguments },
    }
  }
  if (event.type !== 'tool/parked' || event.data.kind !== 'question') return undefined
  return {
    id,
    reason: 'input_required',
    toolCallId: event.data.callId,
    responseSchema: ANSWERS_SCHEMA,
    metadata: { detail: event.data.detail },
  }
}

/**
 * The interrupt for a subagent's approval or question, which is in another session's log. Its id is
 * `SEQ:KIND:ID`, where SEQ is the position in the thread's own log to resume from.
 */
export function subagentInterrupt(seq: number, wait: Approval | PendingQuestion): Interrupt {
  if ('questions' in wait) {
    const metadata = { detail: { questions: wait.questions } }
    return {
      id: `${seq}:question:${wait.id}`,
      reason: 'input_required',
      responseSchema: ANSWERS_SCHEMA,
      metadata,
    }
  }
  const { id, name, reason, expiresAt } = wait
  return {
    id: `${seq}:approval:${id}`,
    reason: 'confirmation',
    message: reason ?? `Allow ${name}?`,
    responseSchema: APPROVAL_SCHEMA,
    expiresAt,
    metadata: { arguments: wait.arguments },
  }
}

/** Applies the client's answer to an interrupt. Returns the seq to follow the thread from. */
export async function resolveInterrupt(
  { http, agents, sessions, approvals, questions }: Context,
  session: SessionInfo,
  { interruptId, status, payload }: ResumeEntry,
  request: FastifyRequest,
): Promise<number> {
  const [position, kind, subagentWaitId = ''] = interruptId.split(':')
  const seq = parseOrThrow(
    SeqText.refine(Boolean),
    position,
    'INVALID_REQUEST',
    'resume: interruptId',
  )
  const [event] = await sessions.read(session, { after: seq - 1, until: seq })
  const approval = kind
    ? kind === 'approval' && subagentWaitId
    : event?.type === 'approval/asked' && event.data.id
  const parked =
    event?.type === 'tool/parked' &&
    event.data.kind === 'question' &&
    callKey(session, event.data.callId)
  const question = kind ? kind === 'question' && subagentWaitId : parked
  const caller = http.authorize(request, 'approve', approval ? undefined : 'run')
  try {
    if (approval) {
      const { approved, reason } =
        status === 'cancelled'
          ? { approved: false }
          : parseOrThrow(Verdict, payload, 'INVALID_REQUEST', 'resume: payload')
      await approvals.decide(approval, { decision: approved ? 'allow' : 'deny', reason }, caller)
    } else if (question) {
      if (status === 'cancelled')
        await agents.resume(session.id, caller).cancel({ key: `ag-ui ${session.uid} ${seq}` })
      else await questions.answer(question, payload?.answers, caller)
    } else {
      throw new DroverError('NOT_FOUND', `the thread has no interrupt "${interruptId}"`)
    }
  } catch (error) {
    // Someone else has answered meanwhile. The events that follow give the client the result.
    if (!hasCode(error, 'ALREADY_DECIDED') && !hasCode(error, 'CONFLICT')) throw error
  }
  return seq
}

/**
 * Waits until a subagent of the session needs an approval or an answer. It polls, because the
 * session's own log does not show that.
 */
export async function nextSubagentWait(
  { approvals, questions }: Context,
  caller: Caller,
  session: string,
  signal: AbortSignal,
): Promise<Approval | PendingQuestion> {
  for (;;) {
    await sleep(POLL_MS, undefined, { signal })
    const pages = await Promise.all(
      [approvals, questions].map((waits) => waits.list({ caller, session }).catch(() => undefined)),
    )
    const wait = pages
      .flatMap((page): (Approval | PendingQuestion)[] => page?.items ?? [])
      .find((item) => item.session !== session)
    if (wait) return wait
  }
}
