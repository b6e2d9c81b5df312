import { z } from 'zod'
import { AgentConfig, SandboxMode } from './agent.ts'
import { Id, type ServiceName } from './ids.ts'
import { ModelParams } from './llm.ts'
import { type Method, method } from './rpc.ts'
import type { Page } from './sessions.ts'

/** The most that a tenant can store. */
export const STORED_AGENT_LIMITS = {
  agents: 500,
  definitionBytes: 256 * 1024,
  splitVersions: 10,
  baseChanges: 20,
}

const Version = z.int().min(1).max(999_999_999)
const Names = z.array(z.string().min(1).max(256)).max(500)
const Model = z
  .string()
  .max(256)
  .regex(/^[^/]+\/./, 'must be written provider/model')
const operatorsOnly = z.never('only the operator can set this').optional()

/** One version of a stored agent. A key that is left out has the base's value. */
export const AgentDefinition = z.strictObject({
  extends: Id.describe("The base: one of the operator's agents that is `extendable`"),
  description: z
    .string()
    .max(1000)
    .optional()
    .describe("With one, the tenant's other agents can delegate to it. It is not inherited"),
  prompt: z.string().optional(),
  model: Model.optional(),
  fallbacks: z.array(Model).max(20).optional(),
  params: ModelParams.optional().describe("Each replaces the base's parameter of that name"),
  maxSteps: z.int().positive().optional(),
  budget: AgentConfig.shape.budget.unwrap().optional(),
  maxParallelToolCalls: z.int().positive().optional(),
  tools: z
    .strictObject({
      allow: Names.optional().describe("Only these of the base's tools"),
      add: Names.optional().describe("More of the base's tools, beside `allow`"),
      deny: Names.optional().describe("Added to the base's list"),
      ask: Names.optional().describe("Added to the base's list"),
    })
    .optional(),
  callerTools: z
    .strictObject({
      allow: Names.optional().describe('Only these of the names that the base allows'),
      timeoutSeconds: AgentConfig.shape.callerTools.unwrap().shape.timeoutSeconds,
    })
    .optional(),
  approvals: z
    .strictObject({
      expireSeconds: z.number().positive().optional(),
      distinctApprover: z.boolean().optional(),
    })
    .optional(),
  sandbox: z
    .strictObject({
      mode: SandboxMode.optional(),
      network: Names.optional().describe("Some entries of the base's list"),
    })
    .optional(),
  memory: operatorsOnly,
  pool: operatorsOnly,
  setup: operatorsOnly,
  tenants: operatorsOnly,
  extendable: operatorsOnly,
  plugins: operatorsOnly,
} satisfies Record<keyof AgentConfig | 'extends', z.ZodType>)
export type AgentDefinition = z.infer<typeof AgentDefinition>

/** The reply to `PUT /v1/agents/:name`. */
export const PublishedAgent = z.object({ name: Id, version: Version })
export type PublishedAgent = z.infer<typeof PublishedAgent>

const Weights = z
  .record(z.string(), z.number().min(0).max(1e9))
  .describe('The share of each version, such as { "1": 90, "2": 10 }. With none, the newest runs')
export type Weights = z.infer<typeof Weights>

/** The body and the reply of `PUT /v1/agents/:name/traffic`. */
export const Traffic = z.strictObject({ weights: Weights })
export type Traffic = z.infer<typeof Traffic>

const Author = z.object({ principal: z.string(), keyId: z.string().optional() })

/** A version, with who made it. */
export const AgentVersion = z.object({
  version: Version,
  definition: AgentDefinition,
  ...Author.shape,
  createdAt: z.iso.datetime(),
})
export type AgentVersion = z.infer<typeof AgentVersion>

/** One change to a stored agent, with who made it. */
export const AgentChange = z.object({
  kind: z.enum(['version', 'traffic', 'delete']),
  version: Version.optional(),
  weights: Weights.optional(),
  ...Author.shape,
  createdAt: z.iso.datetime(),
})
export type AgentChange = z.infer<typeof AgentChange>

/** The query of an agent's versions or changes. Both are listed oldest first. */
export const HistoryQuery = z.object({
  after: z.coerce
    .number()
    .pipe(Version.or(z.literal(0)))
    .default(0),
  limit: z.coerce.number().int().min(1).max(1000).default(100),
})

/** What a replica needs to choose a session's version. */
export interface AgentEntry extends Pick<AgentDefinition, 'extends' | 'description' | 'model'> {
  name: string
  /** The newest version. The fields of a definition are its own. */
  version: number
  weights?: Weights
  /** The base of each version: a run of versions lasts until the next one's `from`. */
  bases: { from: number; extends: string }[]
}

/** A tenant's stored agents. `revision` changes whenever they do, and is empty at first. */
export interface TenantAgents {
  tenant: string
  revision: string
  agents: AgentEntry[]
}

const STORE = 'session-store'
const Named = z.object({ tenant: Id, name: Id })
const Authored = Named.extend({ author: Author })
const Paged = Named.extend(HistoryQuery.shape)

/** Adds a version, unless the newest has the same definition. */
export const PublishAgent = method<PublishedAgent>()(
  STORE,
  'agents.publish',
  Authored.extend({ definition: AgentDefinition }),
  'api',
)
/** Replaces an agent's traffic split. */
export const SetTraffic = method()(STORE, 'agents.traffic', Authored.extend(Traffic.shape), 'api')
/** Stops an agent from running. Its versions and changes are kept. */
export const DeleteAgent = method()(STORE, 'agents.delete', Authored, 'api')
/** Lists the versions of an agent that has not been deleted. */
export const ListVersions = method<Page<AgentVersion, string>>()(
  STORE,
  'agents.versions',
  Paged,
  'api',
)
/** Lists an agent's changes, even if it has been deleted. */
export const ListChanges = method<Page<AgentChange, string>>()(
  STORE,
  'agents.changes',
  Paged,
  'api',
)

/** Returns the agents of each tenant whose revision differs from the given one. */
export const SyncAgents = method<TenantAgents[]>()(
  STORE,
  'agents.sync',
  z.object({ known: z.array(z.object({ tenant: Id, revision: z.string() })) }),
)
/** Reads one version. Throws AGENT_NOT_FOUND if there is none. */
export const GetDefinition = method<AgentDefinition>()(
  STORE,
  'agents.definition',
  Named.extend({ version: Version }),
)

/** Tells a replica that a tenant's agents have changed. It answers once it has the change. */
export function agentsChanged(service: ServiceName): Method<{ tenant: string }, void> {
  return method()(service, 'agents.changed', z.object({ tenant: Id }), STORE)
}
