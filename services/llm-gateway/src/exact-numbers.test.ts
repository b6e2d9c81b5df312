import { expect, test } from 'vitest'
import { anthropic } from './providers/anthropic/protocol.ts'
import { chatCompletions } from './providers/chat-completions/protocol.ts'
import { PRESETS } from './providers/presets.ts'
import { settingsOf } from './providers/settings.ts'
import { Toolset } from './providers/tools.ts'

const NUMBERS = '{"id":7301234567890123457,"amount":3.141592653589793238}'
const tools = new Toolset([])

test.each([
  ['Anthropic', anthropic],
  ['Chat Completions', chatCompletions],
])("an earlier call's numbers go back to %s as the model wrote them", (_, protocol) => {
  const header = {
    route: { provider: 'anthropic', model: 'm', contextWindow: 1 },
    params: {},
    system: '',
    tools: [],
  }
  // The second has half of a surrogate pair, so it must be written anew.
  for (const json of [NUMBERS, NUMBERS.replace('{', '{"text":"\\ud800",')]) {
    const encoder = protocol.encoder(header, settingsOf(PRESETS.anthropic, 'm'), tools)
    const reply = {
      role: 'assistant' as const,
      text: '',
      toolCalls: [{ callId: 'c1', name: 'get', arguments: json }],
    }
    const request =
      encoder.add({ role: 'user', content: 'Hi' }, reply) +
      encoder.add(reply, undefined) +
      encoder.tail()
    expect(request.replaceAll('\\"', '"')).toContain(NUMBERS.slice(1))
  }
})

test.each([
  [
    anthropic,
    `{"type":"content_block_start","index":0,"content_block":{"type":"tool_use","name":"get","input":${NUMBERS}}}`,
  ],
  [
    chatCompletions,
    `{"choices":[{"delta":{"tool_calls":[{"index":0,"function":{"name":"get","arguments":${NUMBERS}}}]}}]}`,
  ],
])('arguments that a server sends as an object keep their numbers (%#)', (protocol, payload) => {
  const decoder = protocol.decoder('any', tools)
  decoder.read(payload, [])
  expect(decoder.end()[0]).toMatchObject({ type: 'tool-call', arguments: NUMBERS })
})
