import { openaiAddressing } from '../addressing.ts'
import type { Protocol } from '../protocol.ts'
import { ChatDecoder } from './decoder.ts'
import { ChatEncoder } from './encoder.ts'

export const chatCompletions: Protocol = {
  addressing: openaiAddressing('/chat/completions'),
  encoder: (header, settings, tools) => new ChatEncoder(header, settings, tools),
  decoder: (provider, tools) => new ChatDecoder(provider, tools),
}
