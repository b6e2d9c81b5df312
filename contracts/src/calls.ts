/** Tools that the caller runs. A call of one is a parked call, which the caller answers. */
import { z } from 'zod'
import { JsonObject, nestsWithin } from './content.ts'
import { Id } from './ids.ts'
import { LIMITS } from './limits.ts'
import { ToolName } from './tools.ts'

/** The kind that calls of the caller's tools park under. */
export const CALL = 'call'

/** A tool that the caller runs. */
export const CallerTool = z.strictObject({
  name: ToolName,
  description: z.string().default(''),
  inputSchema: JsonObject.refine(
    ({ type = 'object' }) => type === 'object',
    'must have the type "object", since that is what a model sends',
  )
    .default({ type: 'object' })
    .describe('A JSON Schema for the arguments'),
  timeoutMs: z
    .int()
    .positive()
    .max(2 ** 40)
    .optional()
    .describe('A call that is not answered in this time ends as TOOL_OUTCOME_UNKNOWN'),
})
export type CallerTool = z.infer<typeof CallerTool>

/** The caller's tools of a session, a run or a message. */
export const CallerTools = z
  .array(CallerTool)
  .max(LIMITS.callerTools)
  .superRefine((tools, issues) => {
    const twice = tools.find(({ name }, at) => tools.findIndex((tool) => tool.name === name) < at)
    if (twice) issues.addIssue(`"${twice.name}" is listed twice`)
    if (JSON.stringify(tools).length > LIMITS.callerToolBytes)
      issues.addIssue(`must not be larger than ${LIMITS.callerToolBytes} bytes in all`)
  })

/** What a worker needs to know about one of the caller's tools. Each of its calls carries this. */
export const CallerToolUse = CallerTool.pick({ inputSchema: true, timeoutMs: true }).extend({
  run: Id.optional().describe('The run of the turn, if it has one'),
})
export type CallerToolUse = z.infer<typeof CallerToolUse>

/** The `detail` in the `tool/parked` event of such a call. */
export const CallDetail = z.object({
  name: z.string(),
  arguments: z.record(z.string(), z.unknown()).describe('As policy has cleared them'),
  run: Id.optional(),
  expiresAt: z.iso.datetime().optional().describe('When the call ends, if it has no answer'),
})
export type CallDetail = z.infer<typeof CallDetail>

/** A call that waits for the caller to run it. */
export const PendingCall = z.object({
  id: Id.describe('Unique to the call, so it also serves as its idempotency key'),
  ...CallDetail.omit({ run: true }).shape,
})
export type PendingCall = z.infer<typeof PendingCall>

/** A pending call, as it is listed. */
export const ListedCall = PendingCall.extend({
  session: Id,
  run: CallDetail.shape.run,
  askedAt: z.iso.datetime(),
})
export type ListedCall = z.infer<typeof ListedCall>

/** The response of `GET /v1/calls`. */
export const CallPage = z.object({ items: z.array(ListedCall), next: z.string().nullable() })

/** The body of `POST /v1/calls/:id`. */
export const CallResult = z
  .strictObject({
    output: z
      .unknown()
      .refine((value) => nestsWithin(value), `must not nest deeper than ${LIMITS.jsonDepth} levels`)
      .optional()
      .describe('Any JSON. The model sees a string as it is'),
    error: z.string().min(1).optional().describe('Why the call failed, for the model'),
  })
  .refine(
    ({ output, error }) => (output === undefined) !== (error === undefined),
    'give either `output` or `error`',
  )
export type CallResult = z.infer<typeof CallResult>
