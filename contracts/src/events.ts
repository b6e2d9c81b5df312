import { z } from 'zod'
import { Actor, OtherActors } from './actor.ts'
import { Allowance } from './agent.ts'
import { JOB_EVENTS } from './background-jobs.ts'
import { CallerTools, CallerToolUse } from './calls.ts'
import { COMPACTION_EVENTS, Snapshot } from './compaction.ts'
import { Content, JsonObject, Metadata } from './content.ts'
import { ErrorInfo } from './errors.ts'
import { Id, Seq } from './ids.ts'
import {
  Extras,
  FinishReason,
  ModelFailure,
  Omitted,
  RequestHeader,
  ToolCall,
  Usage,
} from './llm.ts'
import { Divergence } from './reruns.ts'
import { InboxMode, TurnEndReason } from './runs.ts'
import { SessionOrigin, Title } from './sessions.ts'
import { Spilled } from './spill.ts'
import { SubagentMerge } from './subagent-merges.ts'
import { Presentation } from './tools.ts'

const Count = z.int().positive()
const CallId = z.string().min(1).max(64)
const Principal = z.string().max(512)
const ending = { reason: TurnEndReason, error: ErrorInfo.optional(), usage: Usage }

/**
 * The event types that Drover writes. The store validates events with these schemas, and readers
 * get their types from them.
 */
export const CORE_EVENTS = {
  'session/created': SessionOrigin.describe('The first event of every session.'),
  'session/forked': z
    .object({ from: Id, at: Seq })
    .describe(
      'The events before this one were inherited from the source. Pending input and usage are reset.',
    ),
  'session/renamed': z
    .object({ title: Title, principal: Principal.optional() })
    .describe('A caller gave the session a title.'),

  'inbox/added': z
    .object({
      id: Id,
      mode: InboxMode,
      content: Content,
      ...Actor.shape,
      others: OtherActors.optional().describe(
        'In the task of a subagent, the other callers of the parent turn',
      ),
      metadata: Metadata.optional(),
      run: Id.optional(),
      outputSchema: JsonObject.optional(),
      tools: CallerTools.optional().describe(
        'Tools that the caller runs, in the turn that takes it',
      ),
      budget: Allowance.optional(),
      source: z
        .string()
        .optional()
        .describe('The plugin that wrote the message, if it did not come from a caller'),
      traceparent: z.string().max(128).optional(),
    })
    .describe('A message was accepted.'),
  'inbox/dropped': z
    .object({ ids: z.array(Id), reason: z.enum(['cancelled', 'rejected']) })
    .describe('Accepted messages that the model will never see.'),
  'cancel/requested': z
    .object({ principal: Principal.optional() })
    .describe('Ends the turn, and drops the input queued before it.'),

  'turn/start': z
    .object({
      turn: Count,
      ...Actor.shape,
      metadata: Metadata.optional(),
      traceparent: z.string().optional(),
      budget: Allowance.optional(),
      agentVersion: Count.optional().describe('The version that runs the turn, of a stored agent'),
    })
    .describe('A turn began. It records the caller of the message that started it.'),
  'turn/end': z
    .object({
      turn: Count,
      ...ending,
      ownUsage: Usage.optional().describe(
        'The usage without that of subagents. Present only if the turn had any',
      ),
      usageByModel: z
        .record(z.string(), Usage)
        .optional()
        .describe('Its own usage for each model. Present only if it used several'),
      model: z.string().optional().describe('The model of the last request, as `provider/model`'),
      agentVersion: Count.optional(),
      startedAt: z.iso.datetime().optional(),
      steps: z.int().min(0).optional(),
      snapshot: Snapshot.optional().describe(
        'Internal. The state from which the loop starts the next turn',
      ),
    })
    .describe('The turn ended, and has no pending work.'),
  'run/finished': z
    .object({
      id: Id,
      ...ending,
      answered: z
        .boolean()
        .describe("The run's text is that of the last assistant/message before this seq"),
      output: z.unknown().optional(),
    })
    .describe(
      "A run's outcome. It commits with the end of the turn that took or dropped its message.",
    ),

  'step/start': z
    .object({ step: Count })
    .describe('One model request and its tool calls begin. Steps count from 1 in each turn.'),
  'step/end': z
    .object({
      step: Count,
      clip: Count.optional().describe(
        'Set if the results are too large in total. The model sees this many bytes of each',
      ),
    })
    .describe('Every call of the step has its result.'),
  'user/message': z
    .object({
      id: Id.optional().describe('The id of the inbox message that this came from'),
      content: Content,
      source: z.string().optional(),
    })
    .describe('Input as the model sees it, after hooks.'),
  'request/header': RequestHeader.describe(
    'The route, parameters, prompt and tools of all later requests, until the next header.',
  ),
  'assistant/attempt': z
    .object({
      attempt: Count,
      error: ModelFailure,
      retryAt: z.number().optional().describe('Epoch milliseconds'),
      usage: Usage.optional(),
      omitted: Omitted.optional(),
    })
    .describe('A model request failed. Its partial text is discarded.'),
  'assistant/message': z
    .object({
      text: z.string(),
      reasoning: z.string().optional(),
      toolCalls: z.array(ToolCall),
      usage: Usage,
      finish: FinishReason.optional().describe('Absent when a cancel cut the reply short'),
      extras: Extras.optional(),
      omitted: Omitted.optional(),
    })
    .describe("The model's reply."),

  'tool/call': z
    .object({
      callId: CallId,
      name: z.string(),
      pool: Id.optional(),
      hash: z.string().optional(),
      caller: CallerToolUse.optional().describe('Present if the caller runs the tool'),
      budget: Allowance.optional(),
      others: OtherActors.optional(),
    })
    .describe('A tool call is ready to run. Its arguments are in the assistant/message.'),
  'tool/start': z
    .object({
      callId: CallId,
      worker: z.string(),
      arguments: z.string().optional().describe('Present if a policy or an approver changed them'),
    })
    .describe('A worker claimed the call. No other worker will run the tool for it.'),
  'tool/parked': z
    .object({
      callId: CallId,
      kind: Id.describe('Such as "question" or "subagent"'),
      detail: z.unknown().optional(),
      alarm: z
        .object({
          at: z.iso.datetime(),
          output: z.unknown().optional(),
          error: ErrorInfo.optional(),
        })
        .optional()
        .describe('The answer that the call gets at this time, unless it has one by then'),
    })
    .describe('The call waits for an answer, and holds no worker.'),
  'tool/answered': z
    .object({ callId: CallId, principal: Principal.optional(), usage: Usage.optional() })
    .describe(
      'A parked call was answered. The answer is raw output, so it is logged only in the tool/result.',
    ),
  'tool/result': z
    .object({
      callId: CallId,
      isError: z.boolean(),
      code: z.string().optional(),
      content: Content,
      context: z
        .array(z.string())
        .optional()
        .describe("Notes for the model, sent after the step's results"),
      spill: Spilled.optional(),
      presentation: Presentation.optional(),
      arguments: z
        .string()
        .optional()
        .describe('Present if a policy or an approver changed the arguments of an idempotent call'),
      ms: z
        .int()
        .min(0)
        .optional()
        .describe('How long its worker had the call. Present only if no `tool/start` says so'),
      facts: JsonObject.optional().describe(
        'What the tool recorded for later calls. The model never sees it',
      ),
    })
    .describe('The result of a tool call. Each call has exactly one.'),

  'approval/asked': z
    .object({
      id: Id,
      callId: CallId,
      name: z.string(),
      arguments: z.string(),
      reason: z.string().optional(),
      principal: Principal.optional(),
      distinctApprover: z.boolean().optional(),
      expiresAt: z.iso.datetime().optional(),
    })
    .describe('The call waits for approval of exactly these arguments. No worker has claimed it.'),
  'approval/decided': z
    .object({
      id: Id,
      callId: CallId,
      decision: z.enum(['allow', 'deny']),
      principal: Principal.optional(),
      reason: z.string().optional(),
      arguments: z.string().optional().describe('Present if the approver edited them'),
    })
    .describe('An approval was decided. It records who decided, and why.'),

  'subagent/merged': SubagentMerge.describe(
    "An isolated subagent's changes were merged. It commits with the files.",
  ),
  'rerun/diverged': Divergence.describe(
    'A rerun made a call that its recording cannot answer. A cancel follows, and ends the turn.',
  ),
  'cap/warned': z
    .object({ id: Id, percent: Count, resetsAt: z.iso.datetime() })
    .describe(
      'This share of a spending cap has been spent. One session logs it, once in each period.',
    ),

  ...COMPACTION_EVENTS,
  ...JOB_EVENTS,
}

/** The data of each of Drover's own events. */
export type CoreEventMap = {
  [Type in keyof typeof CORE_EVENTS]: z.infer<(typeof CORE_EVENTS)[Type]>
}

/**
 * Maps each event type to its data. A plugin adds its own types by declaration merging, and
 * declares their schemas with `ctx.sessions.define`.
 */
export interface SessionEventMap extends CoreEventMap {}

/** The name of any known event type. */
export type EventType = keyof SessionEventMap
/** The data of an event of this type. */
export type EventData<Type extends EventType> = SessionEventMap[Type]

/** An event that has not been appended to a log yet. */
export type EventDraft<Type extends EventType = EventType> = {
  [T in Type]: { type: T; data: EventData<T> }
}[Type]

/**
 * An event in a log. A log may also hold types that this process does not know. Readers skip them.
 */
export type SessionEvent<Type extends EventType = EventType> = {
  [T in Type]: { session: string; seq: number; type: T; time: string; data: EventData<T> }
}[Type]

/** Whether the type is one of Drover's own, and not a plugin's. */
export function isCoreEvent(type: string): type is keyof CoreEventMap {
  return Object.hasOwn(CORE_EVENTS, type)
}

/** The syntax of an event type's name. */
export const EventTypeName = z
  .string()
  .max(128)
  .regex(/^[a-z][a-z0-9_-]*(\/[a-z][a-z0-9_-]*)+$/, 'must look like "area/name"')

/** The fields that every event has. The schema of `data` depends on the type. */
export const EventEnvelope = z.object({
  session: Id,
  seq: Seq,
  type: EventTypeName,
  time: z.iso.datetime(),
  data: z.unknown(),
})

/** Turns drafts into events: numbers them from `after + 1`, and gives them a session and a time. */
export function stamp(
  drafts: readonly EventDraft[],
  session: string,
  after: number,
  time: string,
): SessionEvent[] {
  return drafts.map(
    ({ type, data }, index) =>
      ({ session, seq: after + index + 1, type, time, data }) as SessionEvent,
  )
}
