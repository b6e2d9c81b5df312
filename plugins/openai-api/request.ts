import { DroverError } from '@drover/contracts/errors'
import {
  applyToolChoice,
  type ChatCompletionMessage,
  type ChatCompletionRequest,
} from '@drover/contracts/openai-api'
import { type Part, textOf } from '@drover/plugin'
import type { ChatMessage, ChatRequest } from '@drover/plugin/http'
import { readAttachment } from '@drover/workspace/attachments'

type Reader = Parameters<typeof readAttachment>[1]

async function partsOf({ content }: ChatCompletionMessage, reader: Reader): Promise<Part[]> {
  if (typeof content === 'string') return [{ type: 'text', text: content }]
  const parts: Part[] = []
  for (const part of content ?? []) {
    if (part.type === 'text') parts.push(part)
    else if (part.type === 'refusal') parts.push({ type: 'text', text: part.refusal })
    else {
      const file =
        part.type === 'file'
          ? { url: part.file.file_data ?? '', name: part.file.filename }
          : { url: part.image_url.url, name: 'image_url' }
      parts.push(...(await readAttachment(file, reader)))
    }
  }
  return parts
}

async function messageOf(message: ChatCompletionMessage, reader: Reader): Promise<ChatMessage> {
  const { role, tool_calls, tool_call_id } = message
  const parts = await partsOf(message, reader)
  if (role === 'tool') return { role, id: tool_call_id ?? '', output: textOf(parts) }
  if (role !== 'assistant') return { role: role === 'user' ? role : 'system', parts }
  return { role, parts, calls: tool_calls?.map(({ id, function: call }) => ({ id, ...call })) }
}

/** With a `thread`, the log has the conversation. Only the last message and the newest results are used. */
function newestOf(messages: readonly ChatCompletionMessage[]): ChatCompletionMessage[] {
  const reply = messages.findLastIndex(({ role }) => role === 'assistant')
  return messages.filter(
    ({ role }, at) => at === messages.length - 1 || (at > reply && role === 'tool'),
  )
}

export async function chatRequestOf(
  body: ChatCompletionRequest,
  thread: string | undefined,
  reader: Reader,
): Promise<ChatRequest> {
  const role = body.messages.at(-1)?.role
  if (role === 'assistant' || (thread && role !== 'user' && role !== 'tool'))
    throw new DroverError(
      'INVALID_REQUEST',
      'messages: the last one must have the role "user" or "tool"',
    )
  const messages: ChatMessage[] = []
  for (const message of thread ? newestOf(body.messages) : body.messages)
    messages.push(await messageOf(message, reader))
  const choice = body.tool_choice
  const { tools, context } = applyToolChoice(
    (body.tools ?? []).map(({ function: { name, description, parameters } }) => ({
      name,
      description: description ?? undefined,
      inputSchema: parameters ?? undefined,
    })),
    typeof choice === 'string' ? choice : choice?.function,
  )
  // As context, system messages also take effect when a client changes them in mid-turn.
  const instructions = messages.flatMap((message) =>
    message.role === 'system' ? { role: 'system', text: textOf(message.parts) } : [],
  )
  const format = body.response_format
  const user = body.user ?? body.safety_identifier
  return {
    agent: body.model,
    thread,
    onlyNew: true,
    messages: messages.filter(({ role }) => role !== 'system'),
    context: [...instructions, ...context],
    tools: body.tools ? tools : undefined,
    metadata: user ? { ...body.metadata, user } : (body.metadata ?? undefined),
    outputSchema:
      format?.type === 'json_schema'
        ? format.json_schema.schema
        : format?.type === 'json_object'
          ? { type: 'object' }
          : undefined,
  }
}
