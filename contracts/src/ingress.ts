import { z } from 'zod'
import { ApprovalDecision } from './approvals.ts'
import { CallResult, PendingCall } from './calls.ts'
import { ErrorInfo } from './errors.ts'
import { EventEnvelope } from './events.ts'
import { Id, Seq } from './ids.ts'
import { UserId } from './owners.ts'
import { MessageRequest, RunOutcome, RunRequest } from './runs.ts'

/** Takes the place of the id or tenant in a reply's subject if the request had no valid one. */
export const INVALID_ID = '_invalid'

/** The kinds of the store's jobs that publish replies. A `finished` job's payload is a run's id. */
export const REPLY_JOBS = { finished: 'reply/finished', waiting: 'reply/waiting' } as const

const id = Id.describe(
  'Identifies the request, and ends the subject of its replies. Repeating it has no further effect',
)
const user = UserId.optional().describe(
  'The end user to act for. The request then reaches only what that user owns',
)

/**
 * The requests that can be published on NATS. A `run` goes to `drover.requests.<tenant>`, and the
 * others go to `drover.requests.<tenant>.<kind>`.
 */
export const BUS_REQUESTS = {
  run: RunRequest.extend({ id, user }).describe('Starts a run.'),
  message: MessageRequest.extend({ id, user, session: Id }).describe(
    "Adds a message to a session's inbox.",
  ),
  cancel: z
    .strictObject({ id, user, session: Id })
    .describe("Ends a session's turn, and drops the input queued before it."),
  approval: z
    .strictObject({
      id,
      user,
      approval: z.string().min(1).max(256).describe('The `id` in approval/asked'),
      decision: z.enum(['allow', 'deny']),
      reason: z.string().max(2000).optional(),
      arguments: ApprovalDecision.shape.arguments,
    })
    .describe('Decides a pending approval.'),
  call: CallResult.safeExtend({ id, user, call: Id.describe('The `id` of the call') }).describe(
    "Answers a call of one of the caller's tools.",
  ),
}

/** A kind of request on NATS. Except for `run`, it is the last token of the subject. */
export type BusRequestKind = keyof typeof BUS_REQUESTS

/** The body of a NATS request of that kind. */
export type BusRequest<Kind extends BusRequestKind> = z.infer<(typeof BUS_REQUESTS)[Kind]>

const ref = z.string().describe('The HTTP API path that returns the full value')

/** A reply, published on `drover.replies.<tenant>.<id>`. It may arrive more than once. */
export const BusReply = z.union([
  z
    .object({ status: z.literal('accepted'), id: Id, session: Id, seq: Seq.optional() })
    .describe('The request is committed. Only a run has further replies.'),
  z
    .object({
      status: z.literal('waiting'),
      id: Id,
      session: Id,
      calls: z.array(PendingCall).optional(),
      ref: ref.optional().describe('In place of `calls`, if those are too large for the bus'),
    })
    .describe("The run needs an approval, an answer, or the results of the caller's tools."),
  RunOutcome.extend({ status: z.literal('finished') }).describe("The run's outcome."),
  RunOutcome.pick({ id: true, session: true, reason: true, usage: true })
    .extend({ status: z.literal('finished'), ref })
    .describe('An outcome that is too large for the bus.'),
  z
    .object({ status: z.literal('rejected'), id: Id, error: ErrorInfo })
    .describe(
      "Nothing was committed, or the run's session has been deleted. After OVERLOADED, the same request may be sent again later.",
    ),
])
export type BusReply = z.infer<typeof BusReply>

/** An event, published on `drover.events.<tenant>.<session>.<type>`. */
export const BusEvent = z.union([
  EventEnvelope.omit({ data: true })
    .extend({ ref })
    .describe('An event that is too large for the bus.'),
  EventEnvelope.describe('A committed event.'),
])
export type BusEvent = z.infer<typeof BusEvent>
