import { z } from 'zod'
import { APPROVAL, Approval, EXPIRED_REASON, ParkedQuery } from './approvals.ts'
import type { SessionEvent } from './events.ts'
import { listOf } from './http.ts'
import { Id } from './ids.ts'
import { QUESTION, Questions } from './questions.ts'
import { method } from './rpc.ts'
import type { Page } from './sessions.ts'
import { Caller, Reader } from './store.ts'

/** How far back the record of decisions goes. */
export const DECISION_DAYS = 30

/** An approval or a question as a list shows it. Its size does not depend on the call's. */
export const InboxEntry = z.object({
  id: Id.describe("The approval's or the question's id"),
  kind: z.enum([APPROVAL, QUESTION]),
  session: Id,
  title: z.string().describe("The session's title"),
  agent: Id,
  name: z.string().optional().describe('The tool, for an approval'),
  preview: z.string().describe('The start of the arguments or of the questions'),
  principal: z.string().optional().describe('Who started the turn, for an approval'),
  askedAt: z.iso.datetime(),
  expiresAt: z.iso.datetime().optional(),
})
export type InboxEntry = z.infer<typeof InboxEntry>

/** How an approval or a question stopped waiting. */
export const Outcome = z.object({
  status: z.enum(['allowed', 'denied', 'answered', 'expired', 'cancelled']),
  at: z.iso.datetime(),
  principal: z.string().optional().describe('Who decided, answered or cancelled'),
  reason: z.string().optional(),
  edited: z.boolean().optional().describe('Whether the approver changed the arguments'),
})
export type Outcome = z.infer<typeof Outcome>

/** The outcome that a decision gave its approval. */
export function outcomeOfDecision({
  time: at,
  data: { decision, principal, reason, arguments: edit },
}: Pick<SessionEvent<'approval/decided'>, 'time' | 'data'>): Outcome {
  if (!principal && reason === EXPIRED_REASON) return { status: 'expired', at }
  const status = decision === 'allow' ? 'allowed' : 'denied'
  return { status, at, principal, reason, edited: edit === undefined ? undefined : true }
}

/** An approval or a question with all that a person needs to judge it, and its outcome. */
export const InboxItem = InboxEntry.extend({
  ...Approval.pick({ arguments: true, reason: true, distinctApprover: true }).partial().shape,
  questions: Questions.optional(),
  messages: z
    .array(z.string())
    .describe('What the agent was asked in this turn. Long messages are cut'),
  reply: z.string().describe('What the agent said with the call. It is cut if it is long'),
  tookPart: z
    .boolean()
    .optional()
    .describe('True if `distinctApprover` keeps the caller from allowing the call'),
  outcome: Outcome.optional().describe('Absent while it waits'),
  edit: z.string().optional().describe("The approver's arguments, as JSON text"),
})
export type InboxItem = z.infer<typeof InboxItem>

/** An approval that has been decided, or has expired. */
export const Decision = InboxEntry.extend({ outcome: Outcome })
export type Decision = z.infer<typeof Decision>

/** The query of `GET /v1/inbox`. */
export const InboxQuery = ParkedQuery.extend({
  limit: z.coerce.number().int().min(1).max(5000).default(1000),
})

/** The query of `GET /v1/inbox/decisions`. */
export const DecisionQuery = ParkedQuery.omit({ session: true })

/** The reply of `GET /v1/inbox`. */
export const InboxPage = listOf(InboxEntry)

/** The reply of `GET /v1/inbox/decisions`. */
export const DecisionPage = listOf(Decision)

/** How many approvals and questions wait. */
export const InboxCount = z.object({ approvals: z.int(), questions: z.int() })
export type InboxCount = z.infer<typeof InboxCount>

const STORE = 'session-store'

/** Lists the approvals and questions that wait, oldest session first. */
export const ListInbox = method<Page<InboxEntry, string>>()(
  STORE,
  'inbox.list',
  Reader.extend({ query: InboxQuery }),
)

/** Counts the approvals and questions that wait. */
export const CountInbox = method<InboxCount>()(STORE, 'inbox.count', Reader)

/** Reads an approval or a question, even one that has stopped waiting. */
export const GetInboxItem = method<InboxItem>()(
  STORE,
  'inbox.get',
  z.object({ caller: Caller, id: z.string() }),
)

/** Lists the recent decisions, newest first. */
export const ListDecisions = method<Page<Decision, string>>()(
  STORE,
  'inbox.decisions',
  Reader.extend({ query: DecisionQuery }),
)
