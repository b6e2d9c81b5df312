import type { Part } from '@drover/contracts/content'
import { DroverError } from '@drover/contracts/errors'
import { ChatCompletionRequest, type ChatMessage } from '@drover/contracts/openai-api'
import type { RunRequest } from '@drover/contracts/runs'
import { promptOf } from '@drover/plugin/http'

/** Unsupported parameters are accepted with these values, which clients send by default. */
const NO_OP_VALUES: Record<string, unknown> = {
  n: 1,
  store: false,
  logprobs: false,
  frequency_penalty: 0,
  presence_penalty: 0,
}

function partsOf({ content }: ChatMessage): Part[] {
  if (typeof content === 'string') return [{ type: 'text', text: content }]
  return content.map((part) => {
    if (part.type === 'text') return part
    const [start, mediaType] = /^data:([\w/]+);base64,/.exec(part.image_url.url) ?? []
    if (!start)
      throw new DroverError(
        'UNSUPPORTED_PARAMETER',
        'an image_url must be a base64 data: URL. Drover does not download images',
      )
    return { type: 'image', mediaType, data: part.image_url.url.slice(start.length) } as Part
  })
}

/**
 * Converts a Chat Completions request to a run request. With a `session`, the log already holds the
 * conversation, so only the last message is used.
 */
export function runRequestOf(body: ChatCompletionRequest, session: string | undefined): RunRequest {
  for (const [name, value] of Object.entries(body)) {
    if (
      Object.hasOwn(ChatCompletionRequest.shape, name) ||
      value === null ||
      value === NO_OP_VALUES[name] ||
      (Array.isArray(value) && value.length === 0)
    )
      continue
    throw new DroverError(
      'UNSUPPORTED_PARAMETER',
      `${name} is not supported: the model is an agent, and its operator sets its tools and parameters. Leave it out`,
    )
  }
  const last = body.messages.at(-1)
  if (last?.role !== 'user')
    throw new DroverError('INVALID_REQUEST', 'messages: the last one must have the role "user"')
  const earlier = session
    ? []
    : body.messages.slice(0, -1).map((message) => ({ role: message.role, parts: partsOf(message) }))
  const format = body.response_format
  return {
    agent: body.model,
    session,
    content: promptOf(earlier, partsOf(last)),
    metadata: body.user ? { ...body.metadata, user: body.user } : (body.metadata ?? undefined),
    outputSchema:
      format?.type === 'json_schema'
        ? format.json_schema.schema
        : format?.type === 'json_object'
          ? { type: 'object' }
          : undefined,
  }
}
