import { z } from 'zod'
import { Id, Seq } from './ids.ts'

/** The next piece of a reply. Text of an earlier attempt at the same step is void. */
export const AssistantDelta = z.object({
  type: z.literal('agent/assistant-stream'),
  session: Id,
  data: z.object({
    turn: z.int(),
    step: z.int(),
    attempt: z.int(),
    /** The log's last seq when the model was asked. */
    at: Seq,
    text: z.string(),
    reasoning: z.string(),
    /** How much of each came before this piece, in UTF-16 code units. */
    offset: z.object({ text: z.int(), reasoning: z.int() }),
  }),
})
export type AssistantDelta = z.infer<typeof AssistantDelta>

export const ToolProgress = z.object({
  type: z.literal('tool/progress'),
  session: Id,
  data: z.object({ callId: z.string(), text: z.string() }),
})
export type ToolProgress = z.infer<typeof ToolProgress>

/** Transient: coalesced, sent at most once and never stored. */
export type Delta = AssistantDelta | ToolProgress

/** A delta as it travels on the bus. The uid tells its session from a deleted or a later one with the same id. */
export function encodeDelta(delta: Delta, { uid }: { uid: string }): string {
  return JSON.stringify({ ...delta, uid })
}
