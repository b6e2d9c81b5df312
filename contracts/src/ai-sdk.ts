/** The requests of the Vercel AI SDK's `useChat`. */
import { z } from 'zod'
import { CallerTools } from './calls.ts'
import { JsonObject, Metadata } from './content.ts'
import { AgentRef } from './ids.ts'

const ChatId = z.string().min(1).max(512)

/** One part of a message. Only the fields that Drover reads are listed. */
const UiPart = z.object({
  type: z.string().describe('Parts other than `text`, `file` and tool calls are ignored'),
  text: z.string().optional(),
  url: z.string().optional().describe('The `data:` URL of a file'),
  filename: z.string().optional(),
  toolCallId: z.string().optional(),
  toolName: z.string().optional(),
  state: z.string().optional(),
  providerExecuted: z.boolean().optional(),
  input: z.unknown().optional(),
  output: z.unknown().optional(),
  errorText: z.string().optional(),
  approval: z
    .object({ id: z.string(), approved: z.boolean().optional(), reason: z.string().optional() })
    .optional(),
})
export type UiPart = z.infer<typeof UiPart>

const UiMessage = z.object({
  role: z.enum(['system', 'user', 'assistant']),
  parts: z.array(UiPart),
})
export type UiMessage = z.infer<typeof UiMessage>

/** A tool in the form that the AI SDK's `tools` option has, with a JSON Schema. */
const KeyedTool = z.object({
  description: z.string().optional(),
  inputSchema: JsonObject.optional(),
  parameters: JsonObject.optional().describe('Another name for `inputSchema`'),
})

/** The body of `POST /v1/ai-sdk/:agent`. An app may add fields of its own, which are ignored. */
export const UiChatRequest = z.object({
  id: ChatId.describe("The chat's id. Each end user's chats are separate"),
  messages: z.array(UiMessage).min(1).max(10_000).optional().describe('The whole chat'),
  message: UiMessage.optional().describe('In place of `messages`: only the last one'),
  trigger: z.enum(['submit-message', 'regenerate-message']).optional(),
  tools: z
    .union([CallerTools, z.record(z.string(), KeyedTool)])
    .optional()
    .describe('Tools that the client runs: a list, or an object by name'),
  system: z.string().optional().describe("Instructions for this turn, besides the agent's prompt"),
  metadata: Metadata.optional(),
})
export type UiChatRequest = z.infer<typeof UiChatRequest>

/** The path parameters of the routes of one chat. */
export const UiChatParams = z.object({ agent: AgentRef, chat: ChatId })
