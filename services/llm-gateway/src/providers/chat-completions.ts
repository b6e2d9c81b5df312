import type { Context } from '@deepseek-ai/cordis'
import { textOf } from '@drover/contracts/content'
import { messageOf } from '@drover/contracts/errors'
import { type Message, ModelError, type ModelRequest, type StreamChunk } from '@drover/contracts/llm'
import type { LlmAdapter, LlmCall } from '@drover/plugin/llm'
import { createParser } from 'eventsource-parser'
import OpenAI, { APIError } from 'openai'
import type { ChatCompletionChunk } from 'openai/resources'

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

function body({ route, system, messages, tools }: ModelRequest): object {
  return {
    model: route.model,
    stream: true,
    stream_options: { include_usage: true },
    messages: [...(system ? [{ role: 'system', content: system }] : []), ...messages.map(wireMessage)],
    ...(tools.length > 0 && {
      tools: tools.map(({ name, description, inputSchema }) => ({
        type: 'function',
        function: { name, description, parameters: inputSchema },
      })),
    }),
  }
}

function* translate({ choices, usage }: ChatCompletionChunk): Generator<StreamChunk> {
  const { delta, finish_reason } = choices?.[0] ?? {}
  if (delta?.content) yield { type: 'text', text: delta.content }
  for (const { index, function: call } of delta?.tool_calls ?? [])
    yield { type: 'tool-call', index, name: call?.name, arguments: call?.arguments }
  if (usage) yield { type: 'usage', usage: { inputTokens: usage.prompt_tokens, outputTokens: usage.completion_tokens } }
  if (finish_reason) yield { type: 'finish', reason: finish_reason === 'length' ? 'max-tokens' : 'stop' }
}

function adapter(provider: string, client: OpenAI): LlmAdapter {
  async function* stream({ request, signal }: LlmCall): AsyncGenerator<StreamChunk> {
    const response = await client
      .post('/chat/completions', { body: body(request), signal })
      .asResponse()
      .catch((error: unknown) => {
        const status = error instanceof APIError ? error.status : undefined
        throw new ModelError({
          code: status === 401 ? 'AUTHENTICATION' : 'PROVIDER_ERROR',
          message: messageOf(error),
          status,
          retryable: false,
        })
      })
    const payloads: string[] = []
    const parser = createParser({ onEvent: ({ data }) => payloads.push(data) })
    for await (const text of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
      parser.feed(text)
      for (const payload of payloads.splice(0)) if (payload !== '[DONE]') yield* translate(JSON.parse(payload))
    }
  }
  return { provider, stream }
}

export const inject = ['llm']

export function apply(ctx: Context): void {
  const { OPENAI_API_KEY: apiKey, OPENAI_BASE_URL: baseURL } = ctx.host.env
  if (apiKey) ctx.llm.register(adapter('openai', new OpenAI({ apiKey, baseURL, maxRetries: 0 })))
}
