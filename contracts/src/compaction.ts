import { z } from 'zod'
import { Actor, OtherActors } from './actor.ts'
import { Allowance } from './agent.ts'
import { CallerTools } from './calls.ts'
import { JsonObject } from './content.ts'
import { Id, Seq } from './ids.ts'
import { ModelFailure, RequestHeader, Usage } from './llm.ts'

const Count = z.int().min(0)

/** A tool result that is quoted after a summary. `id` lets `read_whole` read all of it. */
export const Pinned = z.object({ id: z.string(), text: z.string() })
export type Pinned = z.infer<typeof Pinned>

/** How the model's view of the history is shortened. The log itself is not changed. */
export const Compaction = z.object({
  trigger: z.enum(['pressure', 'overflow', 'request']),
  keepFrom: Seq.min(1).describe(
    'The seq of the first message to keep. It never falls between a call and its result',
  ),
  summary: z.string().optional().describe('The summary that replaces everything before `keepFrom`'),
  task: z
    .object({ turn: Count, text: z.string() })
    .optional()
    .describe(
      "The user's messages in the open turn before `keepFrom`. They are sent with the summary",
    ),
  pinned: z
    .array(Pinned)
    .optional()
    .describe('Results before `keepFrom` that are sent with the summary, such as loaded skills'),
  trim: z
    .object({
      before: Seq,
      bytes: Count,
      except: z.array(z.string()).optional().describe('The ids of results that are not cut'),
    })
    .optional()
    .describe('Tool results of the steps before the seq `before` are cut to `bytes` bytes'),
  clip: Count.optional().describe('Every kept message is cut to this many bytes'),
})
export type Compaction = z.infer<typeof Compaction>

/** Together with the log, everything that is needed to build a request for a summary. */
export const SummaryOrder = RequestHeader.omit({ tools: true, basis: true }).extend({
  keepFrom: Seq.describe('The history before this seq is summarised'),
  bytes: Count.describe('The most bytes of that history to send to the model'),
})
export type SummaryOrder = z.infer<typeof SummaryOrder>

/** The loop's state at a moment when no reply is open. */
export const Checkpoint = z.object({
  inbox: z.array(Seq).describe('The `inbox/added` events of the pending messages'),
  turns: Count,
  usage: Usage,
  header: RequestHeader.optional(),
  abridged: z.boolean(),
  turn: z
    .object({
      number: Count,
      seq: Seq,
      startedAt: z.string(),
      agentVersion: Count.optional(),
      principal: z.string().optional(),
      keyId: Actor.shape.keyId,
      issuer: z.string().optional(),
      others: OtherActors.optional(),
      budget: Allowance.optional(),
      runs: z.array(z.object({ id: Id, outputSchema: JsonObject.optional() })).readonly(),
      tools: CallerTools.readonly().optional(),
      usage: Usage,
      ownUsage: Usage.optional(),
      model: z.string().optional(),
      usageByModel: z.record(z.string(), Usage).optional(),
      consumed: z.boolean(),
      answered: z.boolean(),
      prompts: z.record(z.string(), Count),
      step: z.object({ number: Count, failures: z.array(ModelFailure).readonly() }).optional(),
    })
    .optional(),
})
export type Checkpoint = z.infer<typeof Checkpoint>

/** The loop's state between turns. It refers to the header and messages by seq, to stay small. */
export const Snapshot = Checkpoint.pick({ usage: true, abridged: true }).extend({
  inbox: z.array(Seq).describe('The `inbox/added` events of the pending steers and injects'),
  followups: z
    .object({ from: Seq, count: Count })
    .optional()
    .describe('Every followup from this seq on is pending'),
  header: Seq.describe('The event that holds the current request header, or 0'),
  context: z.object({ estimated: z.number(), reported: z.number() }),
  compact: z.boolean().optional(),
  untouched: z.boolean().optional().describe('The log shows nothing that can have stored a file'),
})
export type Snapshot = z.infer<typeof Snapshot>

/** The schemas of compaction's events, by type. */
export const COMPACTION_EVENTS = {
  'compaction/requested': z
    .object({ principal: z.string().max(512).optional() })
    .describe('Compact before the next request or, in an idle session, now.'),
  'compaction/summarising': SummaryOrder.describe('The model is asked for a summary.'),
  'compaction/summarised': z
    .object({
      turn: Count.optional().describe('Absent in an idle session'),
      model: z.string().optional().describe('As `provider/model`'),
      usage: Usage,
      error: ModelFailure.optional(),
    })
    .describe('The usage of a request for a summary, and its error if it failed.'),
  'compaction/applied': Compaction.extend({
    tokens: z
      .object({ before: Count, after: Count })
      .describe('The estimated size of the messages'),
    checkpoint: Checkpoint,
  }).describe("Shortens the model's view of the history. Folds start from here."),
  'compaction/skipped': z
    .object({ reason: z.string() })
    .describe('A requested compaction changed nothing.'),
}
