import type { Protocol } from '../protocol.ts'
import { AnthropicDecoder } from './decoder.ts'
import { AnthropicEncoder } from './encoder.ts'

/**
 * The API version that the encoder writes. It is pinned because the SDK's default changes with its
 * releases, and compatible servers lag behind.
 */
const VERSION = '2023-06-01'

export const anthropic: Protocol = {
  async address(baseUrl, apiKey) {
    const { Anthropic } = await import('@anthropic-ai/sdk')
    // Without a key of its own, the SDK would look for one in the environment and the user's files.
    const client = new Anthropic({
      baseURL: baseUrl.replace(/\/v1$/, ''),
      apiKey: apiKey ?? 'none',
    })
    return client.buildRequest({
      method: 'post',
      path: '/v1/messages',
      body: {},
      headers: { 'x-api-key': apiKey ?? null, 'anthropic-version': VERSION },
    })
  },
  encoder: (header, settings, tools) => new AnthropicEncoder(header, settings, tools),
  decoder: (provider, tools) => new AnthropicDecoder(provider, tools),
}
