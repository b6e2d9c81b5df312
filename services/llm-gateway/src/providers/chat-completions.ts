import type { Context } from '@deepseek-ai/cordis'
import { textOf } from '@drover/contracts/content'
import { messageOf } from '@drover/contracts/errors'
import { type Message, ModelError, type ModelRequest, type StreamChunk, type ToolSchema } from '@drover/contracts/llm'
import type { LlmAdapter, LlmCall } from '@drover/plugin/llm'
import OpenAI from 'openai'
import type { ChatCompletionChunk } from 'openai/resources'
import { Agent, type Dispatcher } from 'undici'
import { type Endpoint, EventStream, HttpError } from './event-stream.ts'

function wireMessage(message: Message): object {
  if (message.role === 'user') return { role: 'user', content: textOf(message.content) }
  if (message.role === 'tool') return { role: 'tool', tool_call_id: message.callId, content: textOf(message.content) }
  const calls = message.toolCalls.map(({ callId, name, arguments: args }) => ({
    id: callId,
    type: 'function',
    function: { name, arguments: args },
  }))
  return { role: 'assistant', content: message.text, ...(calls.length > 0 && { tool_calls: calls }) }
}

const wireTools = (tools: ToolSchema[]): object =>
  tools.map(({ name, description, inputSchema }) => ({
    type: 'function',
    function: { name, description, parameters: inputSchema },
  }))

/** A conversation's messages and tools never change, so each is serialised once, not once per step. */
const serialised = new WeakMap<object, string>()

function once<Value extends object>(value: Value, toWire: (value: Value) => object): string {
  let json = serialised.get(value)
  if (json === undefined) {
    json = JSON.stringify(toWire(value))
    serialised.set(value, json)
  }
  return json
}

function body({ route, system, messages, tools }: ModelRequest): Buffer {
  const parts = messages.map((message) => once(message, wireMessage))
  if (system) parts.unshift(JSON.stringify({ role: 'system', content: system }))
  const head = JSON.stringify({ model: route.model, stream: true, stream_options: { include_usage: true } }).slice(0, -1)
  return Buffer.from(`${head},"messages":[${parts.join()}]${tools.length > 0 ? `,"tools":${once(tools, wireTools)}` : ''}}`)
}

/** Text that arrived in one read becomes one chunk. */
function translate(payloads: string[]): StreamChunk[] {
  const chunks: StreamChunk[] = []
  for (const payload of payloads) {
    if (payload === '[DONE]') continue
    const { choices, usage }: ChatCompletionChunk = JSON.parse(payload)
    const delta = choices?.[0]?.delta
    const finish = choices?.[0]?.finish_reason
    const last = chunks.at(-1)
    if (delta?.content && last?.type === 'text') last.text += delta.content
    else if (delta?.content) chunks.push({ type: 'text', text: delta.content })
    for (const { index, function: call } of delta?.tool_calls ?? [])
      chunks.push({ type: 'tool-call', index, name: call?.name, arguments: call?.arguments })
    if (usage) chunks.push({ type: 'usage', usage: { inputTokens: usage.prompt_tokens, outputTokens: usage.completion_tokens } })
    if (finish) chunks.push({ type: 'finish', reason: finish === 'length' ? 'max-tokens' : 'stop' })
  }
  return chunks
}

/** The SDK knows the URL and the headers. They are the same for every request, so it is asked once. */
async function endpointOf(client: OpenAI): Promise<Endpoint> {
  const { url, req } = await client.buildRequest({ method: 'post', path: '/chat/completions', body: {} })
  const { origin, pathname, search } = new URL(url)
  return { origin, path: pathname + search, headers: Object.fromEntries(req.headers) }
}

function adapter(provider: string, endpoint: Endpoint, dispatcher: Dispatcher): LlmAdapter {
  async function* stream({ request, signal }: LlmCall): AsyncGenerator<StreamChunk> {
    const events = new EventStream(dispatcher, endpoint, body(request), signal)
    try {
      for (let payloads = await events.next(); payloads; payloads = await events.next())
        for (const chunk of translate(payloads)) yield chunk
    } catch (error) {
      const status = error instanceof HttpError ? error.status : undefined
      throw new ModelError({
        code: status === 401 ? 'AUTHENTICATION' : 'PROVIDER_ERROR',
        message: messageOf(error),
        status,
        retryable: false,
      })
    } finally {
      events.close()
    }
  }
  return { provider, stream }
}

export const inject = ['llm']

export async function apply(ctx: Context): Promise<void> {
  const { OPENAI_API_KEY: apiKey, OPENAI_BASE_URL: baseURL } = ctx.host.env
  const dispatcher = new Agent()
  ctx.effect(() => () => dispatcher.destroy())
  if (apiKey) ctx.llm.register(adapter('openai', await endpointOf(new OpenAI({ apiKey, baseURL })), dispatcher))
}
