import { z } from 'zod'
import { ErrorInfo } from './errors.ts'
import { Id } from './ids.ts'
import { Usage } from './llm.ts'
import { method } from './rpc.ts'
import type { Page } from './sessions.ts'
import { Caller, Reader } from './store.ts'

const UID = '[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}'
const CALL_KEY = new RegExp(`^(${UID})-(.+)$`)

/** Names one call of one session, for ever. It is the call's idempotency key, and the id of what the call waits for. */
export function callKey(session: { uid: string }, callId: string): string {
  return `${session.uid}-${callId}`
}

export function parseCallKey(key: string): { uid: string; callId: string } | undefined {
  const [, uid, callId] = CALL_KEY.exec(key) ?? []
  return uid && callId ? { uid, callId } : undefined
}

/** The kind of a call that waits for an approval. No tool may park under it. */
export const APPROVAL = 'approval'

export const ParkedQuery = z.object({
  session: Id.optional().describe('Only this session and its subagents'),
  after: z
    .string()
    .regex(new RegExp(`^${UID}-\\d{1,10}$`), 'must be the `next` of the page before')
    .optional()
    .describe('The `next` of the page before'),
  limit: z.coerce.number().int().min(1).max(1000).default(100),
})
export type ParkedQuery = z.infer<typeof ParkedQuery>

const waiting = { id: Id, session: Id, callId: z.string(), askedAt: z.iso.datetime() }

/** A call that waits, and holds no worker. */
export const ParkedCall = z.object({ ...waiting, kind: Id, detail: z.unknown() })
export type ParkedCall = z.infer<typeof ParkedCall>

export const Approval = z.object({
  ...waiting,
  name: z.string().describe('The tool'),
  arguments: z.string().describe('JSON text: exactly what will run'),
  reason: z.string().optional().describe('Why a policy asks'),
  principal: z.string().optional().describe('Who asked for the turn'),
  distinctApprover: z.boolean().optional().describe('Whether somebody else must allow it'),
  expiresAt: z.iso.datetime().optional().describe('When it is denied, if nobody has decided'),
})
export type Approval = z.infer<typeof Approval>

export const ApprovalPage = z.object({ items: z.array(Approval), next: z.string().nullable() })

export const ApprovalDecision = z.strictObject({
  decision: z.enum(['allow', 'deny']),
  reason: z.string().max(4000).optional(),
})
export type ApprovalDecision = z.infer<typeof ApprovalDecision>

/** What stands in the log. After a repeat, that is the first decision's principal and reason. */
export const DecidedApproval = z.object({
  id: Id,
  session: Id,
  ...ApprovalDecision.shape,
  principal: z.string().optional(),
})
export type DecidedApproval = z.infer<typeof DecidedApproval>

/** `output` goes through the tool's output schema, `render` and `tools/post-execute`. `error` fails the call. */
export const ParkedAnswer = z.object({
  output: z.unknown().optional(),
  error: ErrorInfo.optional(),
  usage: Usage.optional(),
})
export type ParkedAnswer = z.infer<typeof ParkedAnswer>

const STORE = 'session-store'
const about = { caller: Caller, id: z.string() }

export const ListParked = method<Page<ParkedCall, string>>()(
  STORE,
  'parked.list',
  Reader.extend({ kind: Id, query: ParkedQuery }),
)
export const GetParked = method<ParkedCall>()(
  STORE,
  'parked.get',
  z.object({ ...about, kind: Id.optional() }),
)
export const AnswerParked = method<ParkedCall>()(
  STORE,
  'parked.answer',
  z.object({ ...about, kind: Id.optional(), answer: ParkedAnswer }),
)
export const DecideApproval = method<DecidedApproval>()(
  STORE,
  'approval.decide',
  z.object({ ...about, verdict: ApprovalDecision }),
)
