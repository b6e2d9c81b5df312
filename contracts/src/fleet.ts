import { z } from 'zod'
import { TokenScope } from './http.ts'
import { Id, SERVICES } from './ids.ts'
import { method } from './rpc.ts'
import { Wait } from './waiting.ts'

/** The reply of `GET /v1/me`: who the credential stands for, and what it may do. */
export const Me = z.object({
  tenant: Id,
  principal: z.string(),
  scopes: z.array(TokenScope).readonly(),
  owner: z
    .string()
    .optional()
    .describe('Set for an end user: the `owner` of the sessions that it creates'),
})
export type Me = z.infer<typeof Me>

/** An agent, as `GET /v1/agents` lists it. */
export const AgentSummary = z.object({
  name: Id,
  description: z.string().optional(),
  model: z.string().optional(),
  extendable: z
    .object({ models: z.array(z.string()) })
    .optional()
    .describe('Set if a stored agent may extend this one, with the other models that it may use'),
  extends: Id.optional().describe('Set for a stored agent'),
  version: z.int().optional().describe("A stored agent's newest version"),
  weights: z
    .record(z.string(), z.number())
    .optional()
    .describe("A stored agent's traffic split, if it has one"),
})
export type AgentSummary = z.infer<typeof AgentSummary>

/** A browser module that draws one tool's calls, or one type of event, in the console. */
export const Renderer = z.object({
  tool: z.string().optional(),
  event: z.string().optional(),
  url: z.string(),
})
export type Renderer = z.infer<typeof Renderer>

const QueueDepth = z.object({ name: z.string(), waiting: z.int() })

/** The turns of all tenants that wait for the same thing. */
export const WaitingTurns = Wait.omit({ callId: true }).extend({
  turns: z.int(),
  since: z.iso.datetime().describe('When the turn that has waited longest last made progress'),
})
export type WaitingTurns = z.infer<typeof WaitingTurns>

/** The reply of `GET /v1/fleet`. */
export const Fleet = z.object({
  replicas: z.array(
    z.object({
      service: z.enum(SERVICES),
      address: z.string(),
      startedAt: z.iso.datetime(),
      pools: z.array(Id).optional().describe('The pools that a worker serves'),
      problems: z.array(z.string()).describe('Why it is not ready. Empty if it is'),
    }),
  ),
  queues: z.array(QueueDepth).describe('The messages on each work queue'),
  waiting: z
    .array(WaitingTurns)
    .nullable()
    .describe('What open turns wait for. Null if no store answers'),
  tree: z.array(
    z.object({ id: z.string(), name: z.string(), layer: z.string(), disabled: z.boolean() }),
  ),
})
export type Fleet = z.infer<typeof Fleet>

/** Asks for the work that waits in the whole deployment. */
export const GetBacklog = method<{ queues: Fleet['queues']; waiting: WaitingTurns[] }>()(
  'session-store',
  'backlog',
  z.object({}),
  'api',
)
