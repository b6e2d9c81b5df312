import type { UiChatRequest, UiMessage, UiPart } from '@drover/contracts/ai-sdk'
import type { Part } from '@drover/contracts/content'
import { DroverError } from '@drover/contracts/errors'
import type { ChatMessage, ChatRequest } from '@drover/plugin/http'
import type { Attachment } from '@drover/workspace/attachments'

/** The agent's tool that the client answers as if it were its own. */
export const ASK = 'ask_user_question'

/** A tool call, as the client has it. */
export type ToolPart = UiPart & { toolCallId: string }

type Read = (file: Attachment) => Promise<Part[]>

const isTool = (part: UiPart): part is ToolPart => part.toolCallId !== undefined
const nameOf = ({ type, toolName }: ToolPart): string => toolName ?? type.replace(/^tool-/, '')

/** Whether the call has its result. */
export const isDone = ({ state }: UiPart): boolean => !!state?.startsWith('output-')

function messagesIn({ messages, message }: UiChatRequest): UiMessage[] {
  const all = messages ?? (message && [message])
  if (!all) throw new DroverError('INVALID_REQUEST', 'body: give `messages` or `message`')
  return all
}

/** The calls in the answer that a request continues. A request that starts a turn has none. */
export function heldCalls(body: UiChatRequest): ToolPart[] {
  const last = messagesIn(body).at(-1)
  return last?.role === 'assistant' ? last.parts.filter(isTool) : []
}

function resultOf({ toolCallId: id, state, output, errorText }: ToolPart): ChatMessage {
  return state === 'output-available'
    ? { role: 'tool', id, output: output ?? null }
    : { role: 'tool', id, error: errorText || 'The call failed or was denied.' }
}

/** One answer holds all the steps of a turn. Each becomes a reply, followed by its results. */
function stepsOf({ parts }: UiMessage, hasResult: (part: ToolPart) => boolean): ChatMessage[] {
  const steps: UiPart[][] = [[]]
  for (const part of parts)
    if (part.type === 'step-start') steps.push([])
    else if (part.type === 'text' || isTool(part)) steps.at(-1)?.push(part)
  return steps
    .filter((step) => step.length > 0)
    .flatMap((step): ChatMessage[] => {
      const text = step.map(({ text }) => text).join('')
      const tools = step.filter(isTool)
      const calls = tools.map((part) => ({
        id: part.toolCallId,
        name: nameOf(part),
        arguments: JSON.stringify(part.input ?? {}),
      }))
      return [
        { role: 'assistant', parts: text ? [{ type: 'text', text }] : [], calls },
        ...tools.filter(hasResult).map(resultOf),
      ]
    })
}

async function partsOf({ parts }: UiMessage, read: Read): Promise<Part[]> {
  const content: Part[] = []
  for (const { type, text = '', url = '', filename } of parts)
    if (type === 'text') content.push({ type, text })
    else if (type === 'file') content.push(...(await read({ url, name: filename })))
  return content
}

/** The client keeps a message that was refused, and resends it. It must not block the chat. */
function noteRefusal(error: unknown): Part[] {
  if (!(error instanceof DroverError)) throw error
  return [{ type: 'text', text: `(A file was left out: ${error.message})` }]
}

function toolsOf({ tools }: UiChatRequest): ChatRequest['tools'] {
  if (!tools || Array.isArray(tools)) return tools
  return Object.entries(tools).map(([name, { description, parameters, inputSchema }]) => ({
    name,
    description,
    inputSchema: inputSchema ?? parameters,
  }))
}

/** Translates what `useChat` sends. */
export async function chatRequestOf(
  agent: string,
  body: UiChatRequest,
  read: Read,
): Promise<ChatRequest> {
  const held = heldCalls(body)
  const answered = held.filter((part) => isDone(part) && !part.providerExecuted)
  const outputs = new Set(answered.filter((part) => nameOf(part) !== ASK))

  const messages: ChatMessage[] = []
  const sent = messagesIn(body)
  for (const message of sent) {
    const isLast = message === sent.at(-1)
    if (message.role === 'assistant') {
      messages.push(...stepsOf(message, isLast ? (part) => outputs.has(part) : isDone))
    } else {
      const parts = await partsOf(message, isLast ? read : (file) => read(file).catch(noteRefusal))
      messages.push({ role: message.role, parts })
    }
  }

  return {
    agent,
    thread: body.id,
    messages,
    onlyNew: !body.messages,
    regenerate: body.trigger === 'regenerate-message',
    context: body.system ? [{ role: 'system', text: body.system }] : [],
    tools: toolsOf(body),
    metadata: body.metadata,
    verdicts: held.flatMap(({ state, approval }) =>
      state === 'approval-responded' && approval
        ? [{ ...approval, approved: approval.approved === true }]
        : [],
    ),
    answers: answered
      .filter((part) => !outputs.has(part))
      .map(({ toolCallId: id, state, output }) =>
        state === 'output-available' ? { id, answers: output } : { id, cancels: true },
      ),
  }
}
