import { z } from 'zod'
import { CallerTools, PendingCall } from './calls.ts'
import { InputContent, JsonObject, Metadata } from './content.ts'
import { ErrorInfo } from './errors.ts'
import { AgentRef, Id, Seq } from './ids.ts'
import { Usage } from './llm.ts'

/** Why a turn ended. */
export const TurnEndReason = z.enum([
  'completed',
  'cancelled',
  'blocked',
  'max-tokens',
  'budget',
  'error',
])
export type TurnEndReason = z.infer<typeof TurnEndReason>

/**
 * When a message is taken. A `followup` waits for the next turn. A `steer` enters at the next step,
 * or starts a turn. An `inject` enters at the next step, and never starts a turn.
 */
export const InboxMode = z.enum(['followup', 'steer', 'inject'])
export type InboxMode = z.infer<typeof InboxMode>

/** A request to create a session. */
export const SessionRequest = z.strictObject({
  id: Id.optional(),
  agent: AgentRef.optional(),
  workspace: Id.optional().describe(
    "A named workspace, shared by the caller's sessions that name it",
  ),
  metadata: Metadata.optional(),
  tools: CallerTools.optional().describe('Tools that the caller runs, in every turn'),
})
export type SessionRequest = z.infer<typeof SessionRequest>

/** A request to send a message to a session. */
export const MessageRequest = z.strictObject({
  content: InputContent,
  mode: InboxMode.default('followup'),
  metadata: Metadata.optional(),
  tools: CallerTools.optional().describe(
    "Tools that the caller runs, in the turn that takes the message. They replace that turn's",
  ),
})
export type MessageRequest = z.infer<typeof MessageRequest>

/** A request to send one message and get the outcome of the turn that handles it. */
export const RunRequest = SessionRequest.extend({
  id: Id.optional().describe(
    "The run's id. Repeating a request with the same id does not start another run",
  ),
  content: InputContent,
  session: Id.optional().describe("The session's id. The session is created if it does not exist"),
  tools: CallerTools.optional().describe("Tools that the caller runs, in this run's turn"),
  outputSchema: JsonObject.optional().describe('A JSON Schema for `output`'),
})
export type RunRequest = z.infer<typeof RunRequest>

/** The result of a finished run. */
export const RunOutcome = z.object({
  id: Id,
  session: Id,
  reason: TurnEndReason,
  text: z.string(),
  usage: Usage,
  output: z.unknown().optional(),
  error: ErrorInfo.optional(),
})
export type RunOutcome = z.infer<typeof RunOutcome>

/** A run's current status, with its outcome once it has finished. */
export const RunStatus = z.union([
  z.object({
    status: z.enum(['accepted', 'waiting']),
    id: Id,
    session: Id,
    seq: Seq.optional().describe(
      "The seq of the run's message. Present in the reply to a run request",
    ),
    calls: z
      .array(PendingCall)
      .optional()
      .describe("The calls of the caller's tools that the run waits for, if any"),
  }),
  RunOutcome.extend({ status: z.literal('finished') }),
])
export type RunStatus = z.infer<typeof RunStatus>
