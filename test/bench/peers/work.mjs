// The work that every peer does: the stock `openai` stream, and a tool that echoes.
import OpenAI from 'openai'
import { largeResult } from '../large-result.mjs'

const echo = async ({ text }) => text
const TOOLS = { echo, large: async ({ text }) => largeResult(text) }

/** Drover stores a large result whole, and shows the model 8 KB of it. So does a peer. */
const abridge = (message) =>
  message.content.length > 50 * 1024
    ? { ...message, content: message.content.slice(0, 8192) }
    : message

export function work(baseURL) {
  const openai = new OpenAI({ baseURL, apiKey: 'none' })
  const parameters = {
    type: 'object',
    properties: { text: { type: 'string' } },
    required: ['text'],
  }
  const tools = [
    { type: 'function', function: { name: 'echo', description: 'Echo the text', parameters } },
  ]

  async function callModel(messages) {
    const reply = { role: 'assistant', content: '' }
    for await (const chunk of await openai.chat.completions.create({
      model: 'scripted',
      messages,
      tools,
      stream: true,
    })) {
      const delta = chunk.choices[0]?.delta ?? {}
      reply.content += delta.content ?? ''
      for (const part of delta.tool_calls ?? []) {
        reply.tool_calls ??= []
        reply.tool_calls[part.index] ??= {
          id: part.id,
          type: 'function',
          function: { name: part.function.name, arguments: '' },
        }
        reply.tool_calls[part.index].function.arguments += part.function.arguments ?? ''
      }
    }
    return reply
  }
  const runTool = async (call) => ({
    role: 'tool',
    tool_call_id: call.id,
    content: await TOOLS[call.function.name](JSON.parse(call.function.arguments)),
  })
  return { callModel, runTool, abridge, echo, baseURL }
}
