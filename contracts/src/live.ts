import { z } from 'zod'
import { Id, Seq } from './ids.ts'

/** The next piece of a reply. Discard any text from an earlier attempt at the same step. */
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
    /** The length of the text and the reasoning before this piece, in UTF-16 code units. */
    offset: z.object({ text: z.int(), reasoning: z.int() }),
  }),
})
export type AssistantDelta = z.infer<typeof AssistantDelta>

/** Live output of a running tool call. */
export const ToolProgress = z.object({
  type: z.literal('tool/progress'),
  session: Id,
  data: z.object({ callId: z.string(), text: z.string() }),
})
export type ToolProgress = z.infer<typeof ToolProgress>

/** A live update. Deltas may be merged, are sent at most once and are never stored. */
export type Delta = AssistantDelta | ToolProgress

/** Encodes a delta for NATS. The uid distinguishes its session from others that had the same id. */
export function encodeDelta({ type, session, data }: Delta, { uid }: { uid: string }): string {
  return JSON.stringify({ type, session, data, uid })
}

/** Reverses `encodeDelta`. Both name each field, since a spread costs as much as the JSON does. */
export function decodeDelta(json: string): [delta: Delta, uid: string | undefined] {
  const { type, session, data, uid } = JSON.parse(json)
  return [{ type, session, data }, uid]
}
