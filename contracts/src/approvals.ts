import { z } from 'zod'
import { JsonObject } from './content.ts'
import { ErrorInfo } from './errors.ts'
import { Id } from './ids.ts'
import { Usage } from './llm.ts'
import { QUESTION } from './questions.ts'
import { method } from './rpc.ts'
import type { Page } from './sessions.ts'
import { Caller, Reader } from './store.ts'

const UID = '[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}'
const CALL_KEY = new RegExp(`^(${UID})-(.+)$`)

/**
 * The globally unique id of a tool call. It is the call's idempotency key, and also the id of its
 * approval, its question or whatever else it parks for.
 */
export function callKey(session: { uid: string }, callId: string): string {
  return `${session.uid}-${callId}`
}

/** The inverse of `callKey`. Returns undefined if `key` is malformed. */
export function parseCallKey(key: string): { uid: string; callId: string } | undefined {
  const [, uid, callId] = CALL_KEY.exec(key) ?? []
  return uid && callId ? { uid, callId } : undefined
}

/** The kind of a call that waits for an approval. No tool may park under it. */
export const APPROVAL = 'approval'

/** The reason with which an approval is denied when it expires. */
export const EXPIRED_REASON = 'nobody decided before the approval expired'

/** Whether a call that is parked under this kind waits for a person. */
export function needsPerson(kind: string | undefined): boolean {
  return kind === APPROVAL || kind === QUESTION
}

/** Filters and pages a list of parked calls. */
export const ParkedQuery = z.object({
  session: Id.optional().describe('Only this session and its subagents'),
  after: z
    .string()
    .regex(new RegExp(`^${UID}-\\d{1,10}$`), 'must be the `next` of the page before')
    .optional()
    .describe('The `next` value of the previous page'),
  limit: z.coerce.number().int().min(1).max(1000).default(100),
})
export type ParkedQuery = z.infer<typeof ParkedQuery>

const waiting = { id: Id, session: Id, callId: z.string(), askedAt: z.iso.datetime() }

/** A tool call that waits for an answer without holding a worker. */
export const ParkedCall = z.object({ ...waiting, kind: Id, detail: z.unknown() })
export type ParkedCall = z.infer<typeof ParkedCall>

/** A tool call that waits for a person to allow or deny it. */
export const Approval = z.object({
  ...waiting,
  name: z.string().describe('The tool'),
  arguments: z.string().describe('The exact arguments that the tool will run with, as JSON text'),
  reason: z.string().optional().describe('Why a policy requires the approval'),
  principal: z.string().optional().describe('Who started the turn'),
  distinctApprover: z
    .boolean()
    .optional()
    .describe(
      'If true, only someone who took no part in the turn may allow it, and nobody may edit it',
    ),
  expiresAt: z.iso.datetime().optional().describe('When it is denied, if nobody has decided'),
})
export type Approval = z.infer<typeof Approval>

/** The response of `GET /v1/approvals`. */
export const ApprovalPage = z.object({ items: z.array(Approval), next: z.string().nullable() })

/** The body of `POST /v1/approvals/:id`. */
export const ApprovalDecision = z.strictObject({
  decision: z.enum(['allow', 'deny']),
  reason: z.string().max(4000).optional(),
  arguments: z
    .union([JsonObject, z.string()], 'must be a JSON object, or the text of one')
    .optional()
    .describe(
      'With `allow`, all the arguments to run the call with instead. JSON text keeps long numbers exact',
    ),
})
export type ApprovalDecision = z.infer<typeof ApprovalDecision>

/** The decision as it was logged. A repeated decision returns the first principal and reason. */
export const DecidedApproval = z.object({
  id: Id,
  session: Id,
  ...ApprovalDecision.shape,
  arguments: z.string().optional().describe('As JSON text, if the approver edited them'),
  principal: z.string().optional(),
})
export type DecidedApproval = z.infer<typeof DecidedApproval>

/**
 * The answer to a parked call. `output` goes through the tool's output schema, `render` and
 * `tools/post-execute`. `error` fails the call.
 */
export const ParkedAnswer = z.object({
  output: z.unknown().optional(),
  error: ErrorInfo.optional(),
  usage: Usage.optional(),
})
export type ParkedAnswer = z.infer<typeof ParkedAnswer>

const STORE = 'session-store'
const target = { caller: Caller, id: z.string() }

/** The store method behind `ctx.parked.list`. */
export const ListParked = method<Page<ParkedCall, string>>()(
  STORE,
  'parked.list',
  Reader.extend({ kind: Id, query: ParkedQuery }),
)

/** The store method behind `ctx.parked.get`. */
export const GetParked = method<ParkedCall>()(
  STORE,
  'parked.get',
  z.object({ ...target, kind: Id.optional() }),
)

/** The store method behind `ctx.parked.answer`. */
export const AnswerParked = method<ParkedCall>()(
  STORE,
  'parked.answer',
  z.object({ ...target, kind: Id.optional(), answer: ParkedAnswer }),
)

/** The store method behind `ctx.approvals.decide`. */
export const DecideApproval = method<DecidedApproval>()(
  STORE,
  'approval.decide',
  z.object({ ...target, verdict: ApprovalDecision }),
)
