import { anthropicAddressing } from '../addressing.ts'
import type { Protocol } from '../protocol.ts'
import { AnthropicDecoder } from './decoder.ts'
import { AnthropicEncoder } from './encoder.ts'

/**
 * The API version that the encoder writes. It is not the newest, because compatible servers lag
 * behind.
 */
const VERSION = '2023-06-01'

export const anthropic: Protocol = {
  addressing: anthropicAddressing(VERSION),
  encoder: (header, settings, tools) => new AnthropicEncoder(header, settings, tools),
  decoder: (provider, tools) => new AnthropicDecoder(provider, tools),
}
