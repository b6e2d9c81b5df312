import { z } from 'zod'
import { JsonObject, Metadata } from './content.ts'

const Part = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal('image_url'), image_url: z.object({ url: z.string() }) }),
])

const ChatMessage = z.object({
  role: z.enum(
    ['system', 'developer', 'user', 'assistant'],
    'must be system, developer, user or assistant: an agent runs its own tools',
  ),
  content: z.union(
    [z.string(), z.array(Part)],
    'must be a string, or a list of text and image_url parts',
  ),
})

/** One message of a Chat Completions request. */
export type ChatMessage = z.infer<typeof ChatMessage>

/**
 * The Chat Completions parameters that Drover supports. It refuses any other parameter that would
 * change the answer.
 */
export const ChatCompletionRequest = z.looseObject({
  model: z.string().describe("The agent's name"),
  messages: z.array(ChatMessage).min(1).max(10_000),
  stream: z.boolean().nullish(),
  stream_options: z.object({ include_usage: z.boolean().optional() }).nullish(),
  response_format: z
    .discriminatedUnion('type', [
      z.object({ type: z.enum(['text', 'json_object']) }),
      z.object({ type: z.literal('json_schema'), json_schema: z.object({ schema: JsonObject }) }),
    ])
    .nullish(),
  metadata: Metadata.nullish(),
  user: z
    .string()
    .max(512)
    .nullish()
    .describe(
      'Is added to the metadata. It does not change the principal, which comes from the key',
    ),
})
export type ChatCompletionRequest = z.infer<typeof ChatCompletionRequest>
