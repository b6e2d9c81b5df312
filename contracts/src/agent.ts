import { z } from 'zod'
import { Id } from './ids.ts'
import { ModelParams } from './llm.ts'

const Patterns = z
  .array(z.string().min(1))
  .describe('Tool names. A name that ends in * matches by prefix')

/** What a sandboxed command may do to files, from the least permissive mode to the most. */
export const SandboxMode = z.enum(['read-only', 'workspace-write', 'none'])
export type SandboxMode = z.infer<typeof SandboxMode>

/** Who shares the notes of the `memory` tool. */
export const MemoryScope = z.enum(['user', 'agent', 'tenant'])
export type MemoryScope = z.infer<typeof MemoryScope>

/** The remaining budget of a parent, which limits a turn of its child session. */
export const Allowance = z.object({
  tokens: z.number().optional(),
  cost: z.number().optional().describe('US dollars'),
  until: z.number().optional().describe('Epoch milliseconds'),
})
export type Allowance = z.infer<typeof Allowance>

/** The config of an agent's row. */
export const AgentConfig = z.strictObject({
  description: z.string().optional(),
  model: z
    .string()
    .min(1)
    .optional()
    .describe('The model, as provider/model. Default: DROVER_MODEL'),
  fallbacks: z
    .array(z.string().min(1))
    .default([])
    .describe('Models to try, in order, after the retry limit is reached'),
  params: ModelParams.default({}),
  prompt: z.string().optional().describe('The first section of the system prompt'),
  maxSteps: z.int().positive().default(200).describe('The most steps that one turn may take'),
  budget: z
    .strictObject({
      tokens: z.int().positive().optional(),
      cost: z.number().positive().optional().describe('US dollars'),
      seconds: z.number().positive().optional(),
    })
    .default({})
    .describe('The most that one turn may spend'),
  maxParallelToolCalls: z.int().positive().default(10),
  tools: z
    .strictObject({
      allow: Patterns.optional().describe(
        'Only these tools. By default, every tool that is not opt-in',
      ),
      add: Patterns.default([]).describe('Opt-in tools to add'),
      deny: Patterns.default([]),
      ask: Patterns.default([]).describe('Tools that need an approval'),
    })
    .prefault({}),
  callerTools: z
    .strictObject({
      allow: Patterns.default(['*']).describe(
        'The tools that a caller may give the agent and run itself. An empty list forbids them',
      ),
      timeoutSeconds: z
        .number()
        .positive()
        .max(2 ** 30)
        .optional()
        .describe('A call that is not answered in this time ends as TOOL_OUTCOME_UNKNOWN'),
    })
    .prefault({}),
  approvals: z
    .strictObject({
      expireSeconds: z
        .number()
        .positive()
        .optional()
        .describe('An approval is denied if nobody decides it within this many seconds'),
      distinctApprover: z
        .boolean()
        .default(false)
        .describe('If true, the caller who started the turn cannot approve its calls'),
    })
    .prefault({}),
  memory: z
    .strictObject({
      scope: MemoryScope.default('user').describe(
        'Whether the `memory` tool keeps notes for each end user, for this agent or for the tenant',
      ),
    })
    .prefault({}),
  pool: Id.optional().describe(
    "The pool that runs this agent's tools, unless a tool names its own",
  ),
  sandbox: z
    .strictObject({
      mode: SandboxMode.default('workspace-write'),
      network: z.array(z.string().min(1)).default([]).describe('Hosts that commands may reach'),
    })
    .prefault({}),
  setup: z
    .strictObject({
      command: z.string().min(1),
      network: z.array(z.string().min(1)).default([]),
      credentials: z
        .array(z.string().min(1))
        .default([])
        .describe('Secrets to pass to this command, and no other, as environment variables'),
    })
    .optional()
    .describe('A command that runs once in each new workspace'),
  tenants: z.array(Id).optional().describe('Only these tenants may use the agent'),
  extendable: z
    .union([
      z.literal(false),
      z.strictObject({
        models: z
          .array(z.string().min(1))
          .default([])
          .describe(
            "The models that they may use besides this agent's. A final * matches by prefix",
          ),
      }),
    ])
    .optional()
    .describe('Lets tenants store agents that extend this one. By default, only `default` does'),
  plugins: z
    .array(z.strictObject({ name: z.string().min(1), config: z.unknown().optional() }))
    .default([])
    .describe("Plugins that are mounted only for this agent's sessions"),
})
export type AgentConfig = z.infer<typeof AgentConfig>

/** An agent's config, with its name. */
export interface Agent extends AgentConfig {
  /** The id of the operator's row. A stored agent has that of the agent it extends. */
  name: string
  /** Set for a stored agent: its own name, and its version. */
  stored?: { name: string; version: number }
  /** Other agents' `tools`, each of which must also grant a tool. `isGranted` checks them. */
  ceilings?: readonly AgentConfig['tools'][]
}

/** The stored agent that a session runs. */
export const StoredAgentRef = z.object({
  name: Id,
  extends: Id,
  version: z.int().positive().describe('The version that the session was created with'),
  draw: z
    .number()
    .optional()
    .describe(
      "The session's place in a traffic split, from 0 to 1. Absent if it named its version",
    ),
})
export type StoredAgentRef = z.infer<typeof StoredAgentRef>
