import { z } from 'zod'
import { method } from './rpc.ts'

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
  name: z.string().optional().describe('Which agent, model, hook, pool or kind of answer'),
  callId: z.string().optional().describe('The tool call that waits'),
})
export type Wait = z.infer<typeof Wait>

export const GetWaits = method<Wait[]>()('session-store', 'waits', z.object({ uid: z.uuid() }))

/** Asks a loop what the sessions that it holds are waiting for, by uid. It leaves out those that wait for tool calls. */
export const GetLoopWaits = method<Record<string, Wait>>()(
  'agent-loop',
  'loop.waits',
  z.object({ uids: z.array(z.string()) }),
  'session-store',
)
