import type { Message, ModelReply, StreamChunk } from '@drover/contracts/llm'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { ReplyBuilder } from '../../reply.ts'
import { classify } from '../failures.ts'
import { locate } from '../locate.ts'
import { PRESETS, type PresetName } from '../presets.ts'
import { settingsOf } from '../settings.ts'
import { Toolset } from '../tools.ts'
import { responses } from './protocol.ts'

const added = (item: object, output_index?: number) => ({
  type: 'response.output_item.added',
  item,
  output_index,
})
const done = (item: object, output_index?: number) => ({
  type: 'response.output_item.done',
  item,
  output_index,
})
const delta = (kind: string, delta: string, more = {}) => ({
  type: `response.${kind}.delta`,
  delta,
  ...more,
})
const completed = (response = {}) => ({ type: 'response.completed', response })
const message = (text: string, more = {}) => ({
  type: 'message',
  role: 'assistant',
  status: 'completed',
  content: [{ type: 'output_text', text, annotations: [] }],
  ...more,
})
const call = (call_id: string, json: unknown, more = {}) => ({
  type: 'function_call',
  call_id,
  name: 'ls',
  arguments: json,
  ...more,
})
const thought = (id: string, ...summary: string[]) => ({
  type: 'reasoning',
  id,
  encrypted_content: `sealed ${id}`,
  summary: summary.map((text) => ({ type: 'summary_text', text })),
})

function read(events: unknown[], params = {}): ModelReply {
  const decoder = responses.decoder('openai', new Toolset([]), params)
  const chunks: StreamChunk[] = []
  for (const event of events)
    if (!decoder.done)
      decoder.read(typeof event === 'string' ? event : JSON.stringify(event), chunks)
  const builder = new ReplyBuilder()
  for (const chunk of [...chunks, ...decoder.end()]) builder.add(chunk)
  return JSON.parse(JSON.stringify(builder.complete()))
}

function request(model: string, messages: Message[], params = {}) {
  const header = {
    route: { provider: 'openai', model, contextWindow: 1 },
    params,
    system: '',
    tools: [],
  }
  const tools = new Toolset([{ name: 'ls', description: '', inputSchema: {} }])
  const encoder = responses.encoder(header, settingsOf(PRESETS.openai, model), tools)
  const list = messages.map((message) => encoder.add(message, undefined)).join('')
  return JSON.parse(encoder.head + list + encoder.tail())
}

/** The items that a reply is sent back as. */
function replayed(reply: ModelReply, model = 'gpt-6-astra') {
  const toolCalls = reply.toolCalls.map((call, index) => ({ ...call, callId: `c${index}` }))
  return request(model, [{ ...reply, role: 'assistant', toolCalls }]).input.slice(0, -1)
}

const OUTPUT = [
  thought('rs_1', 'First', 'Second'),
  message('Looking.', { id: 'msg_1', phase: 'commentary' }),
  thought('rs_2'),
  message('Nearly there.', { id: 'msg_2', phase: 'final_answer' }),
  call('c0', '{"a":1}', { id: 'fc_1' }),
  call('c1', '{"a":2}', { id: 'fc_2' }),
]

function deltasOf(item: any, where: object): object[] {
  const pieces = (kind: string, text: string, more = {}) =>
    [...text].map((piece) => delta(kind, piece, { ...where, ...more }))
  if (item.type === 'message') return pieces('output_text', item.content[0].text)
  if (item.type === 'function_call') return pieces('function_call_arguments', item.arguments)
  return item.summary.flatMap(({ text }: any, summary_index: number) =>
    pieces('reasoning_summary_text', text, { summary_index }),
  )
}

const begun = (item: any) => ({
  ...item,
  content: [],
  summary: [],
  arguments: '',
  encrypted_content: 'part',
})
const streamed = (
  index: (at: number) => number | undefined,
  id = (item: any) => item.id,
  most = 99,
) => [
  ...OUTPUT.flatMap((item, at) => [
    added(begun(item), index(at)),
    ...deltasOf(item, { output_index: index(at), item_id: id(item) }).slice(0, most),
    done(item, index(at)),
  ]),
  completed({ output: OUTPUT }),
]

describe('a reply goes back as the items that it came in', () => {
  test.each([
    ['as OpenAI streams it', streamed((at) => at)],
    ['with no indexes', streamed(() => undefined)],
    ['with one index for all', streamed(() => 0)],
    [
      'with ids that change',
      streamed(
        (at) => at,
        () => 'other',
      ),
    ],
    ['with deltas missing', streamed((at) => at, undefined, 2)],
    ['with an empty final list', [...streamed((at) => at).slice(0, -1), completed({ output: [] })]],
    ['with only whole items', [...OUTPUT.map((item, at) => done(item, at)), completed()]],
    ['with only the final list', [completed({ output: OUTPUT })]],
    [
      'as one JSON object',
      [{ object: 'response', status: 'completed', error: null, output: OUTPUT }],
    ],
    [
      'with every item finished last',
      [
        ...OUTPUT.flatMap((item: any) => [
          added(begun(item)),
          ...deltasOf(item, { item_id: item.id }),
        ]),
        ...OUTPUT.map((item) => done(item)),
        completed({ output: OUTPUT }),
      ],
    ],
  ])('%s', (_, events) => {
    const reply = read(events)
    expect(reply).toMatchObject({
      text: 'Looking.\n\nNearly there.',
      reasoning: 'First\n\nSecond',
      finish: 'stop',
    })
    expect(replayed(reply)).toEqual(OUTPUT)
  })

  test('with reasoning in plain text', () => {
    const plain = {
      type: 'reasoning',
      id: 'r',
      summary: [],
      content: [{ type: 'reasoning_text', text: 'Hm' }],
    }
    const reply = read([
      delta('reasoning_text', 'Hm'),
      completed({ output: [plain, call('c0', '{}')] }),
    ])
    expect([reply.reasoning, replayed(reply)]).toEqual(['Hm', [plain, call('c0', '{}')]])
  })

  test('but without reasoning or ids, to a model that does not reason', () => {
    expect(replayed(read([completed({ output: OUTPUT })]), 'gpt-4.1')).toEqual([
      { type: 'message', role: 'assistant', content: 'Looking.', phase: 'commentary' },
      { type: 'message', role: 'assistant', content: 'Nearly there.', phase: 'final_answer' },
      call('c0', '{"a":1}'),
      call('c1', '{"a":2}'),
    ])
  })

  test('but without reasoning that is not encrypted, or that nothing follows', () => {
    const bare = { ...thought('rs_1', 'Hm'), encrypted_content: null }
    expect(replayed(read([completed({ output: [bare, call('c0', '{}', { id: 'fc' })] })]))).toEqual(
      [call('c0', '{}')],
    )
    const cut = { ...read([completed({ output: OUTPUT.slice(0, 3) })]), toolCalls: [] }
    expect(replayed(cut)).toEqual(OUTPUT.slice(0, 2))
  })

  test('with all of its text, after a plugin has changed that', () => {
    const reply = read([completed({ output: OUTPUT })])
    fc.assert(
      fc.property(fc.stringMatching(/^\w{0,30}$/), (text) => {
        const said = replayed({ ...reply, text }).flatMap(
          ({ content }: any) => content?.[0].text ?? [],
        )
        expect(said.join('')).toBe(text)
      }),
      { seed: 1 },
    )
  })
})

test('usage, a refusal and exact numbers are read', () => {
  const usage = {
    input_tokens: 9,
    output_tokens: 5,
    input_tokens_details: { cached_tokens: 4, cache_write_tokens: 3 },
    output_tokens_details: { reasoning_tokens: 2 },
    cost: 0.5,
  }
  const exact = JSON.stringify(done(call('a', { id: 0 }))).replace('0', '7301234567890123457')
  expect(read([delta('refusal', 'No.'), exact, completed({ usage })])).toEqual({
    text: 'No.',
    toolCalls: [{ name: 'ls', arguments: '{"id":7301234567890123457}' }],
    usage: {
      inputTokens: 9,
      outputTokens: 5,
      cachedInputTokens: 4,
      cacheWriteTokens: 3,
      reasoningTokens: 2,
      cost: 0.5,
    },
    finish: 'stop',
  })
})

test.each([
  ['max_output_tokens', 'max-tokens'],
  ['reasoning_deadline_exceeded', 'max-tokens'],
  ['something_new', 'max-tokens'],
  ['content_filter', 'content-filter'],
])('a reply that is incomplete for %s ends with %s', (reason, finish) => {
  const ending = { type: 'response.incomplete', response: { incomplete_details: { reason } } }
  expect(read([delta('output_text', 'a'), ending]).finish).toBe(finish)
})

test.each([
  [20, 20, 'max-tokens'],
  [1, 16, 'max-tokens'],
  [20, 19, 'stop'],
])(
  'with a limit of %d, a completed reply of %d tokens ends with %s',
  (maxTokens, output_tokens, finish) => {
    const events = [delta('output_text', 'a'), completed({ usage: { output_tokens } })]
    expect(read(events, { maxTokens }).finish).toBe(finish)
  },
)

test('a stream without its final event is truncated, even after [DONE]', () => {
  expect(read([done(call('a', '{}')), '[DONE]'])).toMatchObject({
    toolCalls: [],
    failure: { code: 'TRUNCATED' },
  })
})

const failed = (code: string) => ({
  type: 'response.failed',
  response: { instructions: 'Mind the rate limit.', error: { code, message: 'No' } },
})

test.each([
  [failed('server_error'), 'PROVIDER_ERROR', true],
  [failed('rate_limit_exceeded'), 'RATE_LIMITED', true],
  [failed('context_length_exceeded'), 'CONTEXT_OVERFLOW', false],
  [failed('invalid_prompt'), 'BAD_REQUEST', false],
  [failed('bio_policy'), 'BAD_REQUEST', false],
  [failed('image_too_large'), 'BAD_REQUEST', false],
  [{ type: 'response.failed', response: {} }, 'PROVIDER_ERROR', true],
  [completed({ status: 'cancelled' }), 'PROVIDER_ERROR', true],
  [{ type: 'error', code: 'insufficient_quota', message: 'Pay' }, 'QUOTA', false],
  [{ error: { code: 502, message: 'Upstream' } }, 'PROVIDER_ERROR', true],
])('%j fails as %s', async (event, code, retryable) => {
  const failure = await Promise.try(() => read([event])).catch((error) => classify(error, 0))
  expect(failure).toMatchObject({ code, retryable })
})

test('text ends at the first stop sequence, however it is split', () => {
  const word = fc.stringMatching(/^[ab]{1,4}$/)
  fc.assert(
    fc.property(fc.array(word, { maxLength: 5 }), word, (pieces, stop) => {
      const events = ['.', ...pieces].map((piece) => delta('output_text', piece))
      const whole = `.${pieces.join('')}`
      const reply = read([...events, completed({ output: [message(whole)] })], {
        stop: [stop, 'never'],
      })
      expect([reply.text, reply.finish]).toEqual([whole.split(stop)[0], 'stop'])
    }),
    { seed: 2 },
  )
})

const sealed = { include: ['reasoning.encrypted_content'] }
const thinks = (effort?: string) => ({ ...sealed, reasoning: { summary: 'auto', effort } })

test.each([
  ['gpt-6-astra', { temperature: 0 }, thinks()],
  ['gpt-6.3-astra', { reasoningEffort: 'none' }, thinks('low')],
  ['gpt-5.6-sol', {}, thinks()],
  ['gpt-5.6-sol', { reasoningEffort: 'max' }, thinks('max')],
  ['gpt-5.5', { reasoningEffort: 'max' }, thinks('xhigh')],
  ['gpt-5.5-pro', { reasoningEffort: 'low' }, thinks('medium')],
  ['gpt-5.3-codex', { reasoningEffort: 'none' }, thinks('low')],
  [
    'gpt-4.1',
    { reasoningEffort: 'high', temperature: 0, maxTokens: 1, stop: ['a'] },
    { temperature: 0, max_output_tokens: 16 },
  ],
])('%s with %j is sent exactly its own parameters', (name, params, expected) => {
  const { model, stream, store, input, tools, ...rest } = request(name, [], params)
  expect([model, stream, store, input, tools[0].strict, rest]).toEqual([
    name,
    true,
    false,
    [],
    false,
    expected,
  ])
})

test.each([
  ['openai', undefined, 'any', 'responses'],
  ['openai', 'https://api.openai.com/v1/', 'any', 'responses'],
  ['openai', 'https://eu.api.openai.com/v1', 'any', 'responses'],
  ['openai', 'http://box/v1', 'gpt-6-astra', 'chat-completions'],
  ['openai', 'https://api.deepseek.com', 'any', 'chat-completions'],
  ['vllm', 'http://box/v1/responses', 'any', 'responses'],
  ['azure', 'https://mine.openai.azure.com', 'gpt-6-astra', 'responses'],
  ['azure', 'https://mine.openai.azure.com', 'model-router', 'chat-completions'],
  ['azure', 'https://mine.openai.azure.com/openai/deployments/gpt-5', 'gpt-5', 'chat-completions'],
])('%s at %s speaks to %s in %s', (name, url, model, protocol) => {
  expect(settingsOf(locate(PRESETS[name as PresetName], {}, url), model).protocol).toBe(protocol)
})
