import type { Protocol } from '../protocol.ts'
import { ChatDecoder } from './decoder.ts'
import { ChatEncoder } from './encoder.ts'

export const chatCompletions: Protocol = {
  async address(baseURL, apiKey) {
    const { OpenAI } = await import('openai')
    const client = new OpenAI({ baseURL, apiKey: apiKey ?? 'none' })
    const headers = { authorization: apiKey ? `Bearer ${apiKey}` : null }
    return client.buildRequest({ method: 'post', path: '/chat/completions', body: {}, headers })
  },
  encoder: (header, settings, tools) => new ChatEncoder(header, settings, tools),
  decoder: (provider, tools) => new ChatDecoder(provider, tools),
}
