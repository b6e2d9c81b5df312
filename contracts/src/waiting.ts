import { z } from 'zod'
import { method } from './rpc.ts'

/** Everything that a turn can be waiting for. */
export const WAIT_KINDS = [
  'admission',
  'loop',
  'agent',
  'gateway',
  'model',
  'retry',
  'hook',
  'store',
  'pool',
  'worker',
  'tool',
  'approval',
  'answer',
] as const

/** One thing that has to happen before a turn can go on. */
export const Wait = z.object({
  kind: z.enum(WAIT_KINDS),
  name: z
    .string()
    .optional()
    .describe('The name of the agent, model, hook or pool, or the kind of answer'),
  callId: z.string().optional().describe('The tool call that waits'),
})
export type Wait = z.infer<typeof Wait>

/** These waits can be long in a healthy deployment. */
export const EXPECTED_WAITS: readonly Wait['kind'][] = ['model', 'tool', 'approval', 'answer']

/** Asks the store what a session is waiting for. */
export const GetWaits = method<Wait[]>()('session-store', 'waits', z.object({ uid: z.uuid() }))

/**
 * Asks a loop what its sessions are waiting for, by uid. Sessions that wait for tool calls are left
 * out.
 */
export const GetLoopWaits = method<Record<string, Wait>>()(
  'agent-loop',
  'loop.waits',
  z.object({ uids: z.array(z.string()) }),
  'session-store',
)
