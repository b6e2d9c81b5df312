import type { StreamChunk } from '@drover/contracts/llm'
import { expect, test } from 'vitest'
import { Toolset } from '../tools.ts'
import { AnthropicDecoder } from './decoder.ts'

const start = { type: 'message_start', message: { usage: { input_tokens: 5, output_tokens: 1 } } }
const open = (index: number, content_block: object) => ({
  type: 'content_block_start',
  index,
  content_block,
})
const input = (index: number, partial_json: string) => ({
  type: 'content_block_delta',
  index,
  delta: { type: 'input_json_delta', partial_json },
})
const stop = (stop_reason: string) => ({
  type: 'message_delta',
  delta: { stop_reason },
  usage: { output_tokens: 9 },
})
const call = { type: 'tool_use', id: 't', name: 'ls', input: {} }

function read(events: object[], decoder = new AnthropicDecoder('p', new Toolset([]))) {
  const chunks: StreamChunk[] = []
  for (const event of events) decoder.read(JSON.stringify(event), chunks)
  return decoder
}

test.each([
  ['end_turn', 'stop'],
  ['stop_sequence', 'stop'],
  ['tool_use', 'stop'],
  ['pause_turn', 'stop'],
  ['max_tokens', 'max-tokens'],
  ['model_context_window_exceeded', 'max-tokens'],
  ['refusal', 'content-filter'],
])('a reply with a call that stops for %s ends with %s', (reason, finish) => {
  const decoder = read([start, open(0, call), stop(reason)])
  expect([decoder.resume(), decoder.end().at(-1)]).toMatchObject([undefined, { reason: finish }])
})

test.each(['schema_enforcement_failed', 'server_timeout'])(
  'a reply that stops for %s is discarded, but counted',
  (reason) => {
    const decoder = read([start, open(0, call)])
    expect(() => read([stop(reason)], decoder)).toThrow(reason)
    expect(decoder.end().at(-1)).toEqual({
      type: 'usage',
      usage: { inputTokens: 5, outputTokens: 9 },
    })
  },
)

test('a paused reply goes back as it came, and its parts add up to one', () => {
  const search = { type: 'server_tool_use', id: 's', name: 'web_search', input: {} }
  const result = { type: 'web_search_tool_result', tool_use_id: 's', content: [] }
  const searched = { ...search, input: { query: 'a' } }
  const decoder = read([
    start,
    open(0, { type: 'text', text: 'So' }),
    open(1, search),
    input(1, '{"query":"a"}'),
    stop('pause_turn'),
  ])
  expect(decoder.resume()).toEqual([{ type: 'text', text: 'So' }, searched])
  expect(read([start, open(0, result), stop('end_turn')], decoder).end()).toEqual([
    { type: 'usage', usage: { inputTokens: 10, outputTokens: 18 } },
    {
      type: 'finish',
      reason: 'stop',
      extras: { p: [{ type: 'text', length: 2 }, searched, result] },
    },
  ])
})

test('a reply that keeps pausing ends as if at its token limit', () => {
  const decoder = read([])
  let streams = 0
  do read([start, stop('pause_turn')], decoder)
  while (++streams < 99 && decoder.resume())
  expect([streams, decoder.end().at(-1)]).toMatchObject([11, { reason: 'max-tokens' }])
})

test('the output of a reply that is cut short is estimated from its size', () => {
  expect(
    read([start, open(0, call), input(0, 'x'.repeat(4000))])
      .end()
      .at(-1),
  ).toEqual({
    type: 'usage',
    usage: { inputTokens: 5, outputTokens: 1000, estimated: true },
  })
})

test('a reply may be one JSON object', () => {
  const whole = { type: 'message', content: [call], stop_reason: 'tool_use' }
  expect(read([whole]).end()).toMatchObject([{ name: 'ls', arguments: '{}' }, { reason: 'stop' }])
})
