import type { Protocol } from '../protocol.ts'
import { AnthropicDecoder } from './decoder.ts'
import { AnthropicEncoder } from './encoder.ts'

/** The version that the encoder writes. The SDK's own moves with its releases, and compatible servers lag behind it. */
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
