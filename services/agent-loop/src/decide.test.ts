import { stamp } from '@drover/contracts/events'
import { fold } from '@drover/session/state'
import { describe, expect, test } from 'vitest'
import { decide } from './decide.ts'

const START = Date.UTC(2030, 0)
const tools = [{ name: 't', isConcurrencySafe: true, hash: 'h' }]

function given(events: any[], more = {}): any {
  const log = stamp(
    events.map(([type, data = {}]) => ({ type, data })),
    's',
    0,
    new Date(START).toISOString(),
  )
  return decide(fold(log), { now: 1000, tools, maxParallel: 10, ...more })
}
const appended = (events: any[]) =>
  given(events).events.map(({ type, data }) => [type, data.code ?? data.reason].join(' ').trim())

const added = (id, mode = 'followup', more = {}) => [
  'inbox/added',
  { id, mode, content: id, ...more },
]
const reply = (ids: string[] = [], finish = 'stop') => [
  'assistant/message',
  {
    text: 'x',
    toolCalls: ids.map((callId) => ({ callId, name: 't', arguments: '{}' })),
    usage: { inputTokens: 30, outputTokens: 10 },
    finish,
  },
]
const on = (type, callId, more = {}) => [type, { callId, content: '', ...more }]
const CANCEL = ['cancel/requested']
const END = ['step/end']
const OPEN = [
  added('a', 'followup', { run: 'r' }),
  ['turn/start', { turn: 1 }],
  ['step/start', { step: 1 }],
  ['user/message', { id: 'a', content: 'a' }],
]

describe('between turns', () => {
  test('an inject opens no turn, and a steer does', () => {
    expect(given([added('a', 'inject')])).toEqual({ kind: 'rest' })
    expect(appended([added('a', 'steer')])).toEqual(['turn/start'])
  })

  test('a turn acts for the caller of its followup, not of a steer that came first', () => {
    const { events } = given([
      added('a', 'steer', { principal: 'admin' }),
      added('b', 'followup', { principal: 'guest' }),
    ])
    expect(events[0].data.principal).toBe('guest')
  })

  test('a message that was cancelled while it waited gets a turn, which ends at once and spares later input', () => {
    const events = [added('a', 'followup', { run: 'r' }), CANCEL, added('b')]
    expect(appended(events)).toEqual(['turn/start'])
    expect(given([...events, ['turn/start', { turn: 1 }]]).events).toMatchObject([
      { data: { ids: ['a'] } },
      { type: 'run/finished', data: { id: 'r', reason: 'cancelled' } },
      { type: 'turn/end', data: { reason: 'cancelled' } },
    ])
  })

  test('a cancel drops an inject without a turn', () => {
    expect(appended([added('a', 'inject'), CANCEL, added('b')])).toEqual([
      'inbox/dropped cancelled',
    ])
  })

  test('a request to compact is honoured at once, or by the next turn if one is pending, unless it is cancelled', () => {
    expect(given([['compaction/requested']])).toEqual({ kind: 'compact' })
    expect(appended([['compaction/requested'], added('a')])).toEqual(['turn/start'])
    expect(given([['compaction/requested'], CANCEL])).toEqual({ kind: 'rest' })
  })
})

describe('in a turn', () => {
  const taken = (events) => given(events).input.map(({ id }) => id)

  test('the first step takes one followup, and every step all other input', () => {
    const inbox = [added('f1'), added('i', 'inject'), added('f2'), added('s', 'steer')]
    expect(taken([...inbox, ['turn/start', { turn: 1 }]])).toEqual(['f1', 'i', 's'])
    expect(taken([...OPEN, reply(), END, ...inbox])).toEqual(['i', 's'])
  })

  test('a retry waits for its time, and is the next attempt', () => {
    const events = [...OPEN, ['assistant/attempt', { error: {}, retryAt: 2000 }]]
    expect(given(events)).toEqual({ kind: 'wait', until: 2000 })
    expect(given(events, { now: 2000 })).toMatchObject({ kind: 'request', attempt: 2 })
  })

  test('a running call is waited for, and a parked one releases the session', () => {
    const called = [...OPEN, reply(['c']), on('tool/call', 'c')]
    expect(given(called)).toEqual({ kind: 'wait' })
    expect(given([...called, on('approval/asked', 'c')])).toEqual({ kind: 'rest' })
    expect(given([...called, on('approval/asked', 'c'), on('approval/decided', 'c')])).toEqual({
      kind: 'wait',
    })
    expect(given([...called, on('tool/result', 'c'), END])).toMatchObject({ kind: 'step', step: 2 })
  })

  test('results that are too large together are capped, and the small ones cost the others little', () => {
    const ids = Array.from({ length: 21 }, (_, n) => `c${n}`)
    const clip = (size) =>
      given(
        [
          ...OPEN,
          reply(ids),
          ...ids.map((id, n) => on('tool/result', id, { content: 'x'.repeat(n && size) })),
        ],
        { maxResultBytes: 200 * 1024 },
      ).events[0].data.clip
    expect([clip(10_000), clip(49_000)]).toEqual([undefined, 10_240])
  })

  test('the results of a cancelled step are capped too', () => {
    const result = on('tool/result', 'a', { content: 'x'.repeat(5000) })
    const { events } = given([...OPEN, reply(['a', 'b']), result, CANCEL], { maxResultBytes: 1000 })
    expect(events.at(-1)).toEqual({ type: 'step/end', data: { step: 1, clip: 1000 } })
  })

  test('a call is logged with the budget that its limits give it', () => {
    const { events } = given([...OPEN, reply(['c'])], { budgetOf: () => ({ tokens: 7 }) })
    expect(events[0].data.budget).toEqual({ tokens: 7 })
  })

  test.each([
    ['stop', 'completed'],
    ['max-tokens', 'max-tokens'],
    ['content-filter', 'error'],
  ])(
    'a reply that finished with %s stops it as %s, whatever injects and followups wait',
    (finish, reason) => {
      expect(
        given([...OPEN, reply([], finish), END, added('i', 'inject'), added('f')]),
      ).toMatchObject({
        kind: 'stop',
        ending: { reason },
      })
    },
  )

  test('a cancel closes the unclaimed calls, and waits for the worker of a claimed one', () => {
    const events = [
      ...OPEN,
      reply(['a', 'b', 'c']),
      on('tool/call', 'a'),
      on('tool/start', 'a'),
      on('tool/call', 'b'),
      CANCEL,
    ]
    expect(appended(events)).toEqual([
      'tool/result CANCELLED',
      'tool/call',
      'tool/result CANCELLED',
    ])
    events.push(on('tool/result', 'b'), on('tool/result', 'c'))
    expect(given(events)).toEqual({ kind: 'wait' })
    events.push(on('tool/result', 'a'))
    expect(appended(events)).toEqual(['step/end'])
    expect(appended([...events, END])).toEqual(['run/finished cancelled', 'turn/end cancelled'])
  })
})
