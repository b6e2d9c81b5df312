import { z } from 'zod'
import type { CallerToolUse } from './calls.ts'
import { Id } from './ids.ts'
import { ToolSchema } from './llm.ts'

/** A tool's name. */
export const ToolName = z
  .string()
  .regex(/^[A-Za-z0-9_-]{1,64}$/, 'must be 1 to 64 letters, digits, "_" or "-"')

/** A tool as a worker describes it to the loop. */
export const CatalogTool = ToolSchema.extend({
  name: ToolName,
  /** A hash of the input schema. A worker runs only calls that were made against its own schema. */
  hash: z.string().optional(),
  isConcurrencySafe: z.boolean(),
  optIn: z.boolean(),
  /** Its calls go to the worker that has their session's workspace. */
  usesWorkspace: z.boolean().optional(),
  /** Only this pool serves the tool. Without it, the agent's pool does. */
  pool: Id.optional(),
  /** Registered by this agent's own plugins, so no other agent sees it. */
  agent: Id.optional(),
  /** Text for the system prompt. In a `Catalog` it is in `instructions`, once for all its tools. */
  instructions: z.string().optional(),
})
export type CatalogTool = z.infer<typeof CatalogTool> & {
  /** Set for a tool that the caller runs. No worker publishes those: the loop adds them. */
  caller?: CallerToolUse
}

/** The tools that one pool serves. */
export const Catalog = z.object({
  pool: Id,
  tools: z.array(CatalogTool),
  /** Each text for the system prompt, with the positions in `tools` of those that have it. */
  instructions: z.array(z.object({ text: z.string(), tools: z.array(z.int()) })).optional(),
  /** Tools that a restriction hides, by agent. */
  hidden: z.record(Id, z.array(ToolName)),
  /** The agents that the worker knew. The catalog may lack the tools of any other agent. */
  agents: z.array(Id).optional(),
})
export type Catalog = z.infer<typeof Catalog>

/** How a UI should draw a result. The model never sees it. */
export const Presentation = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('text'), title: z.string().optional() }),
  z.object({
    kind: z.literal('terminal'),
    command: z.string(),
    exitCode: z.int().nullable().optional(),
  }),
  z.object({ kind: z.literal('diff'), path: z.string(), patch: z.string() }),
  z.object({
    kind: z.literal('table'),
    columns: z.array(z.string()),
    rows: z.array(z.array(z.string())),
  }),
])
export type Presentation = z.infer<typeof Presentation>

/** The error codes that Drover gives a failed call. A tool may also use its own. */
export type ToolErrorCode =
  | 'UNKNOWN_TOOL'
  | 'INVALID_ARGUMENTS'
  | 'INVALID_OUTPUT'
  | 'DENIED'
  | 'BLOCKED'
  | 'CANCELLED'
  | 'TIMEOUT'
  | 'TOOL_FAILED'
  | 'TOOL_CHANGED'
  | 'TOOL_UNDELIVERABLE'
  | 'TOOL_OUTCOME_UNKNOWN'
