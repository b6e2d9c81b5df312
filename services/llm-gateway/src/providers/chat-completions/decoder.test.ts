import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { ReplyBuilder } from '../../reply.ts'
import { Toolset } from '../tools.ts'
import { ChatDecoder } from './decoder.ts'

const delta = (delta: object) => ({ choices: [{ delta }] })
const fin = (finish_reason: string) => ({ choices: [{ delta: {}, finish_reason }] })
const tc = ({ name, args, ...rest }: any) =>
  delta({ tool_calls: [{ ...rest, function: { name, arguments: args } }] })
const usage = (completion_tokens: number, more = {}) => ({
  choices: null,
  usage: { prompt_tokens: 7, completion_tokens, ...more },
})
const DONE = '[DONE]'

function read(...events: unknown[]) {
  const [decoder, builder, chunks] = [new ChatDecoder('p', new Toolset([])), new ReplyBuilder(), []]
  for (const event of events) decoder.read(event === DONE ? DONE : JSON.stringify(event), chunks)
  for (const chunk of [...chunks, ...decoder.end()]) builder.add(chunk)
  return builder.complete()
}

const [ONE, TWO] = ['{"p":1}', '{"p":2}']
const BOTH = [`read ${ONE}`, `read ${TWO}`]
const name = 'read'

test.each([
  [
    'no index',
    [{ id: 'a', name, args: ONE }, { id: 'b', name, args: '{"p"' }, { args: ':2}' }],
    BOTH,
  ],
  [
    'one index for all',
    [
      { index: 0, id: 'a', name, args: ONE },
      { index: 0, id: 'b', name, args: TWO },
    ],
    BOTH,
  ],
  [
    'empty ids',
    [
      { id: '', name, args: ONE },
      { id: '', name, args: TWO },
    ],
    BOTH,
  ],
  [
    'one id for all',
    [
      { id: 'a', name, args: ONE },
      { id: 'a', name, args: TWO },
    ],
    BOTH,
  ],
  [
    'interleaved pieces',
    [
      { index: 0, name, args: '{"p"' },
      { index: 1, name, args: TWO },
      { index: 0, args: ':1}' },
    ],
    BOTH,
  ],
  [
    'blanks later on',
    [
      { index: 0, id: 'a', name, args: '' },
      { index: 0, id: '', name: null, args: ONE },
    ],
    [BOTH[0]],
  ],
  [
    'a name on each piece',
    [
      { index: 0, name, args: '{"p":' },
      { index: 0, name, args: '{}}' },
    ],
    ['read {"p":{}}'],
  ],
  [
    'an id on each piece',
    [
      { index: 0, id: 'a', name, args: '{"p"' },
      { index: 0, id: 'b', args: ':1}' },
    ],
    [BOTH[0]],
  ],
  [
    'the whole again',
    [
      { index: 0, id: 'a', name, args: ONE },
      { index: 0, id: 'a', name, args: ONE },
    ],
    [BOTH[0]],
  ],
  [
    'a placeholder first',
    [
      { index: 0, id: 'a', name, args: '{}' },
      { index: 0, args: ONE },
    ],
    [BOTH[0]],
  ],
  [
    'an object',
    [
      { index: 0, name, args: { p: 1 } },
      { index: 1, id: '', args: '' },
    ],
    [BOTH[0]],
  ],
  [
    'no arguments',
    [
      { index: 0, name, args: '' },
      { index: 1, name },
    ],
    ['read {}', 'read {}'],
  ],
])('calls are put together from deltas with %s', (_, deltas, calls) => {
  const reply = read(...deltas.map(tc), fin('stop'))
  expect(reply.toolCalls.map((call) => `${call.name} ${call.arguments}`)).toEqual(calls)
})

test('either end marker makes a reply whole, and without one it is cut', () => {
  const text = delta({ content: 'Hi' })
  expect([read(text, DONE).finish, read(text, fin('stop')).finish]).toEqual(['stop', 'stop'])
  expect(read(text, tc({ name, args: '{"p' }))).toMatchObject({
    toolCalls: [],
    failure: { code: 'TRUNCATED', retryable: true },
  })
})

test('a reply with neither text nor calls is a failure, whatever reason it gives', () => {
  expect(read(fin('tool_calls')).failure?.code).toBe('EMPTY_REPLY')
  expect(read(delta({ reasoning: 'Hm' }), fin('stop')).failure?.code).toBe('EMPTY_REPLY')
})

test('a reply that ran out of tokens or was filtered says so', () => {
  expect([read(fin('length'), fin('stop')).finish, read(fin('content_filter')).finish]).toEqual([
    'max-tokens',
    'content-filter',
  ])
})

test('the last usage counts, with cached tokens and the reasoning that only the total shows', () => {
  const last = usage(12, {
    total_tokens: 29,
    prompt_cache_hit_tokens: 5,
    completion_tokens_details: { reasoning_tokens: 10 },
  })
  const reply = read(
    { choices: [] },
    usage(4),
    delta({ content: 'Hi' }),
    usage(9),
    fin('stop'),
    last,
    { usage: {} },
    DONE,
  )
  expect(reply.usage).toEqual({
    inputTokens: 7,
    outputTokens: 22,
    cachedInputTokens: 5,
    reasoningTokens: 10,
  })
})

test('reasoning is read once, from whichever field or part holds it', () => {
  const parts = [
    { type: 'thinking', thinking: [{ type: 'text', text: 'd' }] },
    { type: 'text', text: 'Hi' },
  ]
  const deltas = [
    { reasoning: 'a' },
    { reasoning_content: 'b' },
    { reasoning: 'c', reasoning_content: 'c' },
    { content: parts },
  ]
  expect(read(...deltas.map(delta), DONE)).toMatchObject({ reasoning: 'abcd', text: 'Hi' })
})

test.each([
  { choices: [], error: { code: 502 } },
  { choices: [{ error: { message: 'down' } }] },
  { object: 'error', message: 'down' },
  fin('error'),
  fin('insufficient_system_resource'),
])('%j is an error', (event) => {
  expect(() => read(delta({ content: 'Hi' }), event)).toThrow(/error|down|insufficient/)
})

test('signed reasoning that comes in pieces is kept whole, under its provider', () => {
  const piece = (more: object) =>
    delta({ reasoning_details: [{ type: 'reasoning.text', index: 0, ...more }] })
  const reply = read(
    piece({ text: 'a' }),
    piece({ text: 'b' }),
    piece({ signature: 's' }),
    tc({ id: 'x', name }),
    DONE,
  )
  expect(reply.extras).toEqual({
    p: { ids: ['x'], details: [{ type: 'reasoning.text', index: 0, text: 'ab', signature: 's' }] },
  })
})

test.each([
  [{ cost: 0.25 }, 0.25],
  [{ cost: 0 }, 0],
  [{ cost: 0.25, is_byok: false, cost_details: { upstream_inference_cost: 0.25 } }, 0.25],
  [{ cost: 0.25, is_byok: true, cost_details: { upstream_inference_cost: 5 } }, 5.25],
  [{ cost_in_usd_ticks: 5e9 }, 0.5],
  [{ cost: null }, undefined],
  [{ cost: -1 }, undefined],
  [{ cost: { total: 1 } }, undefined],
])('a usage with %j costs %s', (charge, cost) => {
  expect(read(delta({ content: 'a' }), usage(1, charge), DONE).usage.cost).toBe(cost)
})

test("a router's `stop` does not hide the model's own reason", () => {
  const routed = (native_finish_reason: string) =>
    read(delta({ content: 'a' }), { choices: [{ finish_reason: 'stop', native_finish_reason }] })
  expect([routed('end_turn').finish, routed('refusal').finish]).toEqual(['stop', 'content-filter'])
  expect(() => routed('MALFORMED_FUNCTION_CALL')).toThrow('MALFORMED')
})

test('events that differ only in their text are read like any others', () => {
  const piece = fc.constantFrom('a', 'b', '', 'é', '\n', '"', '\\', '"content":"a"')
  const shapes = [
    (content: string) => ({ content }),
    (reasoning: string) => ({ reasoning }),
    (reasoning: string) => ({ content: 'a', reasoning }),
    (content: string) => ({ other: { content }, content: 'a' }),
    (content: string) => ({ content, refusal: 'No' }),
    (content: string) => ({ content, tool_calls: [{ function: { name, arguments: '1' } }] }),
  ]
  const run = fc.tuple(fc.constantFrom(...shapes), fc.array(piece, { maxLength: 4 }))
  fc.assert(
    fc.property(fc.array(run, { maxLength: 4 }), (runs) => {
      const events = runs.flatMap(([shape, pieces]) => pieces.map((text) => delta(shape(text))))
      const numbered = events.map((event, id) => ({ ...event, id }))
      expect(read(...events, DONE)).toEqual(read(...numbered, DONE))
    }),
    { seed: 4, numRuns: 1000 },
  )
})
