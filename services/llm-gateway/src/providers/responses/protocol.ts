import { openaiAddressing } from '../addressing.ts'
import type { Protocol } from '../protocol.ts'
import { ResponsesDecoder } from './decoder.ts'
import { ResponsesEncoder } from './encoder.ts'

export const responses: Protocol = {
  addressing: openaiAddressing('/responses'),
  encoder: (header, settings, tools) => new ResponsesEncoder(header, settings, tools),
  decoder: (provider, tools, params) => new ResponsesDecoder(provider, tools, params),
}
