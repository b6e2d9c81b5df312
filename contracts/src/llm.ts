import { z } from 'zod'
import { type Content, JsonObject } from './content.ts'

const Tokens = z.int().min(0)

/** The tokens that one or more model calls used, and their cost. */
export const Usage = z.object({
  /** All prompt tokens, including cached ones. */
  inputTokens: Tokens,
  /** All reply tokens, including reasoning. */
  outputTokens: Tokens,
  cachedInputTokens: Tokens.optional(),
  cacheWriteTokens: Tokens.optional(),
  reasoningTokens: Tokens.optional(),
  /** US dollars. Absent when a price is unknown. */
  cost: z.number().min(0).optional(),
  /** The provider reported no usage, so the counts are Drover's estimate. */
  estimated: z.literal(true).optional(),
})
export type Usage = z.infer<typeof Usage>

const Dollars = z.number().min(0)

const Rates = z.strictObject({
  input: Dollars,
  output: Dollars,
  cachedInput: Dollars.optional().describe('Default: the `input` price'),
  cacheWrite: Dollars.optional().describe('Default: the `input` price'),
})

/** A model's prices, in US dollars per million tokens. */
export const Price = Rates.extend({
  tiers: z
    .array(Rates.extend({ above: Tokens.describe('Input tokens, cached or not') }))
    .optional()
    .describe('Prices for the whole of a request whose input is longer than `above`'),
}).describe('US dollars per million tokens')
export type Price = z.infer<typeof Price>

/** The parameters of a model request, in provider-neutral form. */
export const ModelParams = z.strictObject({
  maxTokens: z.int().positive().optional(),
  temperature: z.number().min(0).max(2).optional(),
  topP: z.number().min(0).max(1).optional(),
  stop: z.array(z.string()).optional(),
  reasoningEffort: z.enum(['none', 'minimal', 'low', 'medium', 'high', 'max']).optional(),
})
export type ModelParams = z.infer<typeof ModelParams>

/** A model, as its gateway resolved it. */
export const Route = z.object({
  provider: z.string(),
  model: z.string(),
  /** In tokens. */
  contextWindow: z.int().positive(),
})
export type Route = z.infer<typeof Route>

/** A tool as it is described to a model. */
export const ToolSchema = z.object({
  name: z.string(),
  description: z.string(),
  inputSchema: z.record(z.string(), z.unknown()),
})
export type ToolSchema = z.infer<typeof ToolSchema>

/** Everything in a request but its messages. */
export const RequestHeader = z.object({
  route: Route,
  params: ModelParams,
  system: z.string(),
  tools: z.array(ToolSchema),
  /** Tools that the model may call too, but that are not sent to it. */
  deferredTools: z.array(ToolSchema).optional(),
  /** The agent's settings when the turn began, before any hook. The whole turn keeps them. */
  basis: z
    .object({ prompt: z.string().optional(), model: z.string().optional(), params: ModelParams })
    .optional(),
})
export type RequestHeader = z.infer<typeof RequestHeader>

/** Data that a provider needs back unchanged, such as a thinking signature, keyed by provider. */
export const Extras = JsonObject

/** A model's request to call a tool. */
export const ToolCall = z.object({
  callId: z.string().min(1),
  name: z.string(),
  /** JSON text as the model wrote it. It may be invalid. */
  arguments: z.string(),
  /** The call that the model made, if a plugin redirected it. Later requests show it this one. */
  original: z.object({ name: z.string(), arguments: z.string() }).optional(),
  extras: Extras.optional(),
})
export type ToolCall = z.infer<typeof ToolCall>

/** One message of the history that a model is sent. */
export type Message =
  | { role: 'user'; content: Content }
  | {
      role: 'assistant'
      text: string
      reasoning?: string
      toolCalls: ToolCall[]
      extras?: JsonObject
    }
  | { role: 'tool'; callId: string; name: string; content: Content; isError: boolean }

/** A request in provider-neutral form. */
export interface ModelRequest extends Omit<RequestHeader, 'deferredTools' | 'basis'> {
  messages: readonly Message[]
}

/** What an adapter left out of a logged request before it sent it, with a sentence for each. */
export const Omitted = z
  .array(z.string())
  .describe('What the adapter left out of the request, or changed in it')

/** Why a model stopped replying. */
export const FinishReason = z.enum(['stop', 'max-tokens', 'content-filter'])
export type FinishReason = z.infer<typeof FinishReason>

/**
 * A piece of a model's reply, in provider-neutral form. A stream without `finish` is incomplete.
 */
export type StreamChunk =
  | { type: 'text'; text: string }
  | { type: 'reasoning'; text: string }
  /**
   * `index` identifies the call within the reply. `arguments` is the next piece of its JSON text.
   */
  | { type: 'tool-call'; index: number; name?: string; arguments?: string; extras?: JsonObject }
  | { type: 'usage'; usage: Usage }
  /** Says what the provider was not sent, with a sentence for each thing. It is logged. */
  | { type: 'omitted'; notes: string[] }
  | { type: 'finish'; reason: FinishReason; extras?: JsonObject }

/** The codes that an adapter can give a failed model call. */
export const FAILURE_CODES = [
  'AUTHENTICATION',
  'BAD_REQUEST',
  'CONTEXT_OVERFLOW',
  'EMPTY_REPLY',
  'NETWORK',
  'NO_PROVIDER',
  'PROVIDER_ERROR',
  'QUOTA',
  'RATE_LIMITED',
  'TIMEOUT',
  'TRUNCATED',
  /** The loop or the gateway was lost in mid-request. The provider is not at fault. */
  'INTERRUPTED',
] as const

/** Why a model call failed, and whether it may be retried. */
export const ModelFailure = z.object({
  code: z.string().meta({ examples: [...FAILURE_CODES] }),
  /** The provider's error message, if it gave one. */
  message: z.string(),
  retryable: z.boolean(),
  status: z.int().optional(),
  retryAfterMs: z.number().min(0).optional(),
})
export type ModelFailure = z.infer<typeof ModelFailure>

/** The error that an adapter throws when a model call fails. */
export class ModelError extends Error {
  readonly failure: ModelFailure

  constructor(failure: ModelFailure & { code: (typeof FAILURE_CODES)[number] }) {
    super(failure.message)
    this.name = 'ModelError'
    this.failure = failure
  }
}

/** The reply of one attempt. After a failure or an abort, it holds the part that arrived. */
export interface ModelReply {
  text: string
  reasoning?: string
  toolCalls: Omit<ToolCall, 'callId'>[]
  usage: Usage
  extras?: JsonObject
  omitted?: string[]
  finish?: FinishReason
  failure?: ModelFailure
}
