import type { Protocol } from '../protocol.ts'
import { ChatDecoder } from './decoder.ts'
import { ChatEncoder } from './encoder.ts'

/** Addresses a path of OpenAI's API, or of a server that copies it. */
export function openaiAddress(path: string): Protocol['address'] {
  return async (baseURL, apiKey) => {
    const { OpenAI } = await import('openai')
    const client = new OpenAI({ baseURL, apiKey: apiKey ?? 'none' })
    const headers = { authorization: apiKey ? `Bearer ${apiKey}` : null }
    return client.buildRequest({ method: 'post', path, body: {}, headers })
  }
}

export const chatCompletions: Protocol = {
  address: openaiAddress('/chat/completions'),
  encoder: (header, settings, tools) => new ChatEncoder(header, settings, tools),
  decoder: (provider, tools) => new ChatDecoder(provider, tools),
}
