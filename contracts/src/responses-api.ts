/** The requests of OpenAI's Responses API. */
import { z } from 'zod'
import { JsonObject, Metadata } from './content.ts'

const InputPart = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['input_text', 'output_text', 'text']), text: z.string() }),
  z.object({ type: z.literal('refusal'), refusal: z.string() }),
  z.object({ type: z.literal('input_image'), image_url: z.string().nullish() }),
  z.object({
    type: z.literal('input_file'),
    filename: z.string().nullish(),
    file_data: z.string().nullish(),
  }),
])
export type InputPart = z.infer<typeof InputPart>

const InputContent = z.union(
  [z.string(), z.array(InputPart)],
  'must be a string, or a list of text, input_image and input_file parts',
)

const InputItem = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('message').optional(),
    role: z.enum(['system', 'developer', 'user', 'assistant']),
    content: InputContent,
  }),
  z.object({
    type: z.literal('function_call'),
    call_id: z.string(),
    name: z.string(),
    arguments: z.string(),
  }),
  z.object({ type: z.literal('function_call_output'), call_id: z.string(), output: InputContent }),
  z.object({ type: z.literal('item_reference'), id: z.string() }),
  z.object({ type: z.literal('reasoning') }).describe('Ignored'),
])
export type InputItem = z.infer<typeof InputItem>

const Tool = z.object({
  type: z
    .string()
    .regex(/^\w{1,64}$/)
    .describe('Types other than `function` are ignored'),
  name: z.string().optional(),
  description: z.string().nullish(),
  parameters: JsonObject.nullish(),
})

const Format = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['text', 'json_object']) }),
  z.object({ type: z.literal('json_schema'), schema: JsonObject }),
])

/** The parameters that Drover acts on. It takes any other, and ignores it. */
export const ResponseRequest = z.looseObject({
  model: z.string().describe("The agent's name"),
  input: z.preprocess(
    (input) => (typeof input === 'string' ? [{ role: 'user', content: input }] : input),
    z.array(InputItem, 'must be a string or a list of items').min(1).max(10_000),
  ),
  instructions: z.string().nullish().describe("For this turn, besides the agent's prompt"),
  previous_response_id: z.string().nullish(),
  conversation: z
    .union([z.string().min(1).max(512), z.object({ id: z.string().min(1).max(512) })])
    .nullish()
    .describe('Any id. Requests with the same one share a session'),
  tools: z.array(Tool).nullish(),
  tool_choice: z
    .union(
      [z.enum(['none', 'auto', 'required']), z.object({ name: z.string().optional() })],
      'must be "none", "auto", "required" or one tool',
    )
    .nullish(),
  text: z.object({ format: Format.nullish() }).nullish(),
  stream: z.boolean().nullish(),
  background: z.boolean().nullish(),
  metadata: Metadata.nullish(),
  user: z.string().max(512).nullish().describe('Is added to the metadata'),
})
export type ResponseRequest = z.infer<typeof ResponseRequest>

/** The path parameters of the routes of one response. */
export const ResponseParams = z.object({ id: z.string() })

/** The query of `GET /v1/responses/:id`. */
export const ResponseQuery = z.object({
  stream: z.stringbool().optional().describe('Replays the response from its start, as events'),
  'include[]': z.unknown().optional().describe('Ignored'),
  include_obfuscation: z.string().optional().describe('Ignored'),
})
