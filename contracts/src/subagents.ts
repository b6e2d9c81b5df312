import { z } from 'zod'
import { SandboxMode } from './agent.ts'
import { AgentRef, Id } from './ids.ts'

/** The name of the subagent tool, and the kind that its calls park under. */
export const SUBAGENT = 'subagent'

/** How many levels of subagents there can be below a top-level session. */
export const MAX_SUBAGENT_DEPTH = 3

/** The `detail` in the `tool/parked` event of a `subagent` call. */
export const SubagentDetail = z.object({
  session: Id.describe('The id of the child session, which is also the id of its run'),
  agent: AgentRef,
  description: z.string(),
  prompt: z.string().min(1),
  fork: z.boolean(),
  isolated: z.boolean().optional(),
  sandbox: z.object({ mode: SandboxMode, network: z.array(z.string()) }),
  traceparent: z.string().optional(),
})
export type SubagentDetail = z.infer<typeof SubagentDetail>
