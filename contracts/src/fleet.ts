import { z } from 'zod'
import { TokenScope } from './http.ts'
import { Id, SERVICES } from './ids.ts'
import { method } from './rpc.ts'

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

/** The length of one interval of recent activity. */
export const ACTIVITY_BUCKET_MS = 10_000

/** How many intervals of activity a store keeps. */
export const ACTIVITY_BUCKETS = 90

const Activity = z.object({
  at: z.number().describe('The start of the interval, in epoch milliseconds'),
  steps: z.int(),
  stepMs: z.number().describe('The total duration of those steps'),
  tokens: z.int(),
  cost: z.number().describe('The cost in US dollars of the model replies whose price is known'),
  unpriced: z.int().describe('The number of model replies whose price is unknown'),
})

/** The steps, tokens and cost of one interval. */
export type Activity = z.infer<typeof Activity>

const QueueDepth = z.object({ name: z.string(), waiting: z.int() })

/** The reply of `GET /v1/fleet`: the replicas, queues, recent activity and plugin tree. */
export const Fleet = z.object({
  replicas: z.array(
    z.object({ service: z.enum(SERVICES), address: z.string(), startedAt: z.iso.datetime() }),
  ),
  queues: z.array(QueueDepth),
  activity: z
    .array(Activity)
    .describe('The last 15 minutes, from the memory of the running stores'),
  tree: z.array(
    z.object({ id: z.string(), name: z.string(), layer: z.string(), disabled: z.boolean() }),
  ),
})
export type Fleet = z.infer<typeof Fleet>

/** Asks one store replica for its recent activity. */
export const GetActivity = method<Activity[]>()('session-store', 'activity', z.object({}))

/** Asks how many messages wait on each work queue. */
export const GetQueueDepths = method<z.infer<typeof QueueDepth>[]>()(
  'session-store',
  'queue-depths',
  z.object({}),
)
