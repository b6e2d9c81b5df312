import type { ContentPart, Message, RunAgentInput } from '@ag-ui/core'
import { Metadata } from '@drover/contracts/content'
import { parseOrThrow } from '@drover/contracts/errors'
import { type Part, textOf } from '@drover/plugin'
import type { ChatMessage, ChatRequest } from '@drover/plugin/http'
import { readAttachment } from '@drover/workspace/attachments'
import { responsesOf } from './interrupts.ts'

type Reader = Parameters<typeof readAttachment>[1]

async function partsOf(content: string | ContentPart[] = '', reader: Reader): Promise<Part[]> {
  if (typeof content === 'string') return [{ type: 'text', text: content }]
  const parts: Part[] = []
  for (const part of content) {
    if (part.type === 'text') {
      parts.push({ type: 'text', text: part.text })
      continue
    }
    const { type, mimeType, value } = part.source
    const url = type === 'data' ? `data:${mimeType};base64,${value}` : value
    parts.push(...(await readAttachment({ url, name: part.type }, reader)))
  }
  return parts
}

async function messageOf(message: Message, reader: Reader): Promise<ChatMessage | undefined> {
  if (message.role === 'reasoning' || message.role === 'activity') return undefined
  const parts = await partsOf(message.content, reader)
  switch (message.role) {
    case 'tool': {
      const { toolCallId: id, error } = message
      return error ? { role: 'tool', id, error } : { role: 'tool', id, output: textOf(parts) }
    }
    case 'assistant': {
      const calls = message.toolCalls?.map(({ id, function: call }) => ({ id, ...call }))
      return { role: 'assistant', parts, calls }
    }
    default:
      return { role: message.role === 'user' ? 'user' : 'system', parts }
  }
}

function metadataOf(forwardedProps: unknown): Metadata | undefined {
  // The client sends `{}` unless the app gives it some.
  if (JSON.stringify(forwardedProps ?? {}) === '{}') return undefined
  return parseOrThrow(Metadata, { forwardedProps }, 'INVALID_REQUEST', 'forwardedProps')
}

export async function chatRequestOf(
  input: RunAgentInput,
  agent: string,
  reader: Reader,
): Promise<ChatRequest> {
  const messages: ChatMessage[] = []
  for (const given of input.messages) {
    const message = await messageOf(given, reader)
    if (message) messages.push(message)
  }
  return {
    agent,
    thread: input.threadId,
    id: input.runId,
    messages,
    // The protocol has no word for it: a client drops the answer, and starts another run.
    regenerate: true,
    context: input.context.map(({ description, value }) => ({
      role: 'context',
      text: `${description}: ${value}`,
    })),
    tools: input.tools.map(({ name, description, parameters }) => ({
      name,
      description,
      inputSchema: parameters ?? undefined,
    })),
    metadata: metadataOf(input.forwardedProps),
    ...responsesOf(input.resume ?? []),
  }
}
