import type { Part } from '@drover/contracts/content'
import { DroverError } from '@drover/contracts/errors'
import { applyToolChoice } from '@drover/contracts/openai-api'
import type { InputItem, InputPart, ResponseRequest } from '@drover/contracts/responses-api'
import type { ChatMessage, ChatRequest } from '@drover/plugin/http'
import type { Attachment } from '@drover/workspace/attachments'
import { positionOf } from './ids.ts'

type Read = (file: Attachment) => Promise<Part[]>

function textIn(part: InputPart): string | undefined {
  return 'text' in part ? part.text : 'refusal' in part ? part.refusal : undefined
}

async function partsOf(content: string | InputPart[], read: Read): Promise<Part[]> {
  if (typeof content === 'string') return [{ type: 'text', text: content }]
  const parts: Part[] = []
  for (const part of content) {
    if (part.type === 'input_image') {
      parts.push(...(await read({ url: part.image_url ?? '', name: 'image_url' })))
    } else if (part.type === 'input_file') {
      const data = part.file_data ?? ''
      const url = !data || data.startsWith('data:') ? data : `data:;base64,${data}`
      parts.push(...(await read({ url, name: part.filename ?? 'file_data' })))
    } else parts.push({ type: 'text', text: textIn(part) ?? '' })
  }
  return parts
}

function outputOf(output: string | InputPart[]): string {
  if (typeof output === 'string') return output
  return output.map((part) => textIn(part) ?? `(An ${part.type} was left out.)`).join('\n')
}

async function messagesOf(items: readonly InputItem[], read: Read): Promise<ChatMessage[]> {
  const messages: ChatMessage[] = []
  for (const item of items) {
    if ('role' in item) {
      const role = item.role === 'developer' ? 'system' : item.role
      messages.push({ role, parts: await partsOf(item.content, read) })
    } else if (item.type === 'function_call_output') {
      messages.push({ role: 'tool', id: item.call_id, output: outputOf(item.output) })
    } else if (item.type === 'function_call') {
      const call = { id: item.call_id, name: item.name, arguments: item.arguments }
      const last = messages.at(-1)
      if (last?.role === 'assistant') last.calls = [...(last.calls ?? []), call]
      else messages.push({ role: 'assistant', parts: [], calls: [call] })
    }
  }
  return messages
}

/**
 * Finds the response that a request continues, and the items that are new since. Some clients name
 * it by resending their history with references in place of the agent's messages.
 */
function continuationOf({ input, previous_response_id: previous, conversation }: ResponseRequest) {
  if (previous && conversation)
    throw new DroverError('INVALID_REQUEST', 'give previous_response_id or conversation, not both')
  if (previous) return { after: positionOf(previous), items: input }
  const at = input.findLastIndex((item) => 'id' in item && item.id.startsWith('msg_'))
  const reference = input[at]
  if (!reference || !('id' in reference) || conversation) return { items: input }
  return { after: positionOf(reference.id), items: input.slice(at + 1) }
}

/** The tools that only OpenAI can run, such as `tools.web_search`. */
export function ignoredTools({ tools }: ResponseRequest): string[] {
  const types = new Set(tools?.map(({ type }) => type).filter((type) => type !== 'function'))
  return Array.from(types, (type) => `tools.${type}`).slice(0, 20)
}

/** A choice of anything but a function is left to the agent. */
function choiceOf({ tool_choice: choice }: ResponseRequest) {
  if (typeof choice === 'string') return choice
  return choice?.name ? { name: choice.name } : undefined
}

/** Translates a request to create a response. */
export async function chatRequestOf(body: ResponseRequest, read: Read): Promise<ChatRequest> {
  const { conversation, instructions, metadata, user } = body
  const { after, items } = continuationOf(body)
  const functions = (body.tools ?? [])
    .filter(({ type }) => type === 'function')
    .map(({ name = '', description, parameters }) => ({
      name,
      description: description ?? undefined,
      inputSchema: parameters ?? undefined,
    }))
  const { tools, context } = applyToolChoice(functions, choiceOf(body))
  const format = body.text?.format
  return {
    agent: body.model,
    after,
    thread: typeof conversation === 'string' ? conversation : conversation?.id,
    onlyNew: !!conversation,
    messages: await messagesOf(items, read),
    context: [...(instructions ? [{ role: 'system', text: instructions }] : []), ...context],
    tools: body.tools ? tools : undefined,
    metadata: user ? { ...metadata, user } : (metadata ?? undefined),
    outputSchema:
      format?.type === 'json_schema'
        ? format.schema
        : format?.type === 'json_object'
          ? { type: 'object' }
          : undefined,
  }
}
