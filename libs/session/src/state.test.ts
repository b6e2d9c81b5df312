import { stamp } from '@drover/contracts/events'
import { expect, test } from 'vitest'
import { checkpointOf, fold } from './state.ts'

const log = (...events) =>
  stamp(
    events.map(([type, data = {}]) => ({ type, data })),
    's',
    0,
    '2030-01-01T00:00:00.000Z',
  )
const given = (...events) => fold(log(...events))
const added = (id, more = {}) => ['inbox/added', { id, mode: 'followup', content: id, ...more }]
const usage = (inputTokens, cost?) => ({ inputTokens, outputTokens: 1, cost })
const reply = (used, args?) => [
  'assistant/message',
  {
    text: '',
    toolCalls: args ? [{ callId: 'c', name: 't', arguments: args }] : [],
    usage: used,
    finish: 'stop',
  },
]
const OPEN = [
  added('a', { run: 'r' }),
  ['turn/start', { turn: 1 }],
  ['step/start', { step: 1 }],
  ['user/message', { id: 'a', content: 'a' }],
]

test('a message that a step takes leaves the inbox, and its run belongs to the turn', () => {
  expect(given(...OPEN, added('b'))).toMatchObject({
    head: 5,
    inbox: [{ id: 'b', seq: 5 }],
    turn: { runs: [{ id: 'r' }] },
  })
})

test('a cancel with nothing to cancel is forgotten', () => {
  expect(given(['cancel/requested'], added('a')).cancel).toBeUndefined()
  expect(given(added('a'), ['cancel/requested']).cancel).toBe(2)
})

test("a plugin's event moves only the head", () => {
  expect(given(...OPEN, ['my/event'])).toEqual({ ...given(...OPEN), head: 5 })
})

test('usage counts failed attempts, summaries and subagents, and keeps the last apart', () => {
  const { turn, usage: total } = given(
    ...OPEN,
    ['assistant/attempt', { error: {}, usage: usage(1, 1) }],
    ['compaction/summarised', { usage: usage(10, 1) }],
    reply(usage(100, 1), '{}'),
    ['tool/answered', { callId: 'c', usage: usage(1000) }],
    reply(usage(10_000, 1)),
  )
  expect(turn?.ownUsage).toEqual({ inputTokens: 10_111, outputTokens: 4, cost: 4 })
  expect([turn?.usage, total]).toEqual(Array(2).fill({ inputTokens: 11_111, outputTokens: 5 }))
})

test('a fork keeps its count of turns and its context, and no input or usage', () => {
  const source = [
    ...OPEN,
    reply(usage(50)),
    ['step/end'],
    ['turn/end'],
    added('b'),
    ['compaction/requested'],
  ]
  const fork = given(...source, ['session/forked'])
  expect(fork).toMatchObject({
    turns: 1,
    inbox: [],
    compact: undefined,
    usage: { inputTokens: 0, cost: 0 },
  })
  expect(fork.context).toEqual(given(...source).context)
})

test("the size of the context follows the provider's count, and what has come since", () => {
  const result = ['tool/result', { callId: 'c', content: '語'.repeat(4000) }]
  const { context } = given(...OPEN, reply(usage(5000), '{}'), result, ['step/end'])
  expect(context.estimated).toBeCloseTo(3000, -2)
  expect(context.reported).toBeCloseTo(8000, -2)
  expect(
    given(...OPEN, reply(usage(5000), '{}'), result, ['step/end', { clip: 400 }]).context.estimated,
  ).toBeLessThan(200)
})

test('identical calls are counted until one differs or the user speaks', () => {
  const same = [reply(usage(1), '1'), reply(usage(1), '1')]
  const count = (...events) => given(...OPEN, ...same, ...events).turn?.repeats?.count
  expect(count(['user/message', { content: 'x', source: 'plugin' }], ...same)).toBe(4)
  expect(count(reply(usage(1), '2'))).toBe(1)
  expect(count(['user/message', { content: 'x' }], same[0])).toBe(1)
})

test('a fold from a checkpoint needs only the messages that were waiting', () => {
  const before = [
    ...OPEN,
    added('b'),
    ['assistant/attempt', { error: { code: 'X' }, usage: usage(7) }],
  ]
  const events = log(...before, [
    'compaction/applied',
    { tokens: { after: 9 }, checkpoint: checkpointOf(given(...before)) },
  ])
  const short = fold(
    events.filter(({ type }) => type === 'inbox/added' || type === 'compaction/applied'),
  )
  expect(short).toEqual(fold(events))
  expect(short).toMatchObject({
    inbox: [{ id: 'b' }],
    usage: { inputTokens: 7 },
    turn: { runs: [{ id: 'r' }], step: { compactedAt: 1 } },
  })
})
