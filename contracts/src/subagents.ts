import { z } from 'zod'
import { SandboxMode } from './agent.ts'
import { Id } from './ids.ts'

/** The tool's name, and the kind of a call that waits for a child session. */
export const SUBAGENT = 'subagent'

/** Generations below the session that a caller started. */
export const MAX_SUBAGENT_DEPTH = 3

/** The `detail` of its `tool/parked`. */
export const SubagentDetail = z.object({
  session: Id.describe("The child's id, and that of its run"),
  agent: Id,
  description: z.string(),
  prompt: z.string().min(1),
  fork: z.boolean(),
  sandbox: z.object({ mode: SandboxMode, network: z.array(z.string()) }),
  traceparent: z.string().optional(),
})
export type SubagentDetail = z.infer<typeof SubagentDetail>
