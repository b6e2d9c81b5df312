/** OpenAI's Chat Completions API, and what it has in common with its Responses API. */
import { z } from 'zod'
import { JsonObject, Metadata } from './content.ts'
import { DroverError } from './errors.ts'
import type { Problem } from './http.ts'

/** An error as OpenAI's clients read it. */
export function errorBody(code: string, message: string, status: number): { error: object } {
  const type = status < 500 ? 'invalid_request_error' : 'server_error'
  return { error: { message, type, param: null, code } }
}

/** The `config` of a route that OpenAI's clients call. */
export const OPENAI_ERRORS = {
  extendProblem: ({ code, detail, status }: Problem) => errorBody(code, detail, status),
}

/**
 * The parameters that a request sets and its schema lacks, for the header `Drover-Ignored`. An
 * agent's config decides sampling and limits, but clients send those whether or not they care.
 */
export function ignoredOf(body: object, shape: object): string[] {
  return Object.entries(body)
    .filter(([name, value]) => value !== null && !Object.hasOwn(shape, name))
    .flatMap(([name]) => (/^\w{1,64}$/.test(name) ? name : []))
    .slice(0, 50)
}

/**
 * Applies `tool_choice` to the caller's tools. The model is told of a call that it must make, and is
 * not forced to: the agent may need its own tools first.
 */
export function applyToolChoice<Tool extends { name: string }>(
  tools: Tool[],
  choice: 'none' | 'auto' | 'required' | { name: string } | null | undefined,
): { tools: Tool[]; context: { role: string; text: string }[] } {
  if (choice === 'none') return { tools: [], context: [] }
  if (!choice || choice === 'auto') return { tools, context: [] }
  const chosen = tools.filter(({ name }) => choice === 'required' || name === choice.name)
  if (chosen.length === 0)
    throw new DroverError('INVALID_REQUEST', 'tool_choice: it asks for a tool that `tools` lacks')
  const names = chosen.map(({ name }) => name).join(' or ')
  return { tools: chosen, context: [{ role: 'system', text: `Answer with a call of ${names}.` }] }
}

const Part = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal('refusal'), refusal: z.string() }),
  z.object({ type: z.literal('image_url'), image_url: z.object({ url: z.string() }) }),
  z.object({
    type: z.literal('file'),
    file: z.object({ file_data: z.string().optional(), filename: z.string().optional() }),
  }),
])

const ChatCompletionMessage = z.object({
  role: z.enum(['system', 'developer', 'user', 'assistant', 'tool']),
  content: z
    .union(
      [z.string(), z.array(Part)],
      'must be a string, or a list of text, image_url and file parts',
    )
    .nullish(),
  tool_calls: z
    .array(
      z.object({ id: z.string(), function: z.object({ name: z.string(), arguments: z.string() }) }),
    )
    .nullish(),
  tool_call_id: z.string().nullish(),
})

/** One message of a Chat Completions request. */
export type ChatCompletionMessage = z.infer<typeof ChatCompletionMessage>

const FunctionTool = z.object({
  type: z.literal('function', 'must be "function". The agent has tools of its own for the rest'),
  function: z.object({
    name: z.string(),
    description: z.string().nullish(),
    parameters: JsonObject.nullish(),
  }),
})

const User = z
  .string()
  .max(512)
  .nullish()
  .describe('Is added to the metadata. It does not change the principal, which comes from the key')

/** The Chat Completions parameters that Drover acts on. It ignores any other. */
export const ChatCompletionRequest = z.looseObject({
  model: z.string().describe("The agent's name"),
  messages: z.array(ChatCompletionMessage).min(1).max(10_000),
  tools: z.array(FunctionTool).nullish().describe('Tools that the caller runs'),
  tool_choice: z
    .union(
      [
        z.enum(['none', 'auto', 'required']),
        z.object({ function: z.object({ name: z.string() }) }),
      ],
      'must be "none", "auto", "required" or one function',
    )
    .nullish(),
  stream: z.boolean().nullish(),
  stream_options: z.object({ include_usage: z.boolean().nullish() }).nullish(),
  response_format: z
    .discriminatedUnion('type', [
      z.object({ type: z.enum(['text', 'json_object']) }),
      z.object({ type: z.literal('json_schema'), json_schema: z.object({ schema: JsonObject }) }),
    ])
    .nullish(),
  metadata: Metadata.nullish(),
  user: User,
  safety_identifier: User,
})
export type ChatCompletionRequest = z.infer<typeof ChatCompletionRequest>
