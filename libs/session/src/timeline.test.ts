import { expect, test } from 'vitest'
import { timeline } from './timeline.ts'

const log = (...events: [ms: number, type: string, data?: object][]): any[] =>
  events.map(([ms, type, data], index) => ({
    seq: index + 1,
    type,
    data,
    time: new Date(ms).toISOString(),
  }))

const spansOf = (...events: Parameters<typeof log>) =>
  timeline(log(...events)).map(({ kind, start, end }) => `${kind} ${start}-${end ?? ''}`)

const route = { provider: 'acme', model: 'small' }

test('a queue, a takeover, a failure and the wait before its retry each get their own span', () => {
  expect(
    spansOf(
      [0, 'inbox/added'],
      [5, 'turn/start'],
      [5, 'step/start'],
      [10, 'assistant/attempt', { error: { code: 'INTERRUPTED' } }],
      [20, 'assistant/attempt', { error: { code: 'RATE_LIMITED' }, retryAt: 50 }],
      [60, 'assistant/message', {}],
    ),
  ).toEqual(['queued 0-5', 'takeover 5-10', 'attempt 10-20', 'backoff 20-50', 'model 50-60'])
})

test('a cancel ends the wait before a retry, and the retry is not drawn', () => {
  expect(
    spansOf(
      [0, 'step/start'],
      [20, 'assistant/attempt', { error: {}, retryAt: 900 }],
      [30, 'step/end'],
    ),
  ).toEqual(['attempt 0-20', 'backoff 20-30'])
})

test('a summary has its own time, model and cost, apart from the reply that follows it', () => {
  const spans = timeline(
    log(
      [0, 'step/start'],
      [0, 'request/header', { route: { ...route, model: 'large' } }],
      [0, 'compaction/summarising', { route }],
      [40, 'compaction/summarised', { usage: { cost: 2 } }],
      [50, 'assistant/message', { usage: { cost: 3 } }],
    ),
  )
  expect(spans).toMatchObject([
    { kind: 'summary', label: 'acme/small', start: 0, end: 40, usage: { cost: 2 } },
    { kind: 'model', label: 'acme/large', start: 40, end: 50, usage: { cost: 3 } },
  ])
})

test('the wait for a worker is not counted as the tool, with or without a tool/start', () => {
  const call: [number, string, object] = [0, 'tool/call', { callId: 'a', name: 'read' }]
  const expected = ['worker 0-12000', 'tool 12000-12500']
  expect(
    spansOf(
      call,
      [12_000, 'tool/start', { callId: 'a' }],
      [12_500, 'tool/result', { callId: 'a' }],
    ),
  ).toEqual(expected)
  expect(spansOf(call, [12_500, 'tool/result', { callId: 'a', ms: 500 }])).toEqual(expected)
})

test('overlapping calls have different rows', () => {
  const spans = timeline(
    log(
      [60, 'tool/call', { callId: 'a', name: 'read' }],
      [60, 'tool/call', { callId: 'b', name: 'bash' }],
      [65, 'approval/asked', { callId: 'b' }],
      [70, 'tool/result', { callId: 'a', isError: true }],
    ),
  )
  expect(spans.map(({ kind, end, row }) => [kind, end, row])).toEqual([
    ['failed', 70, 0],
    ['worker', 65, 1],
    ['approval', undefined, 1],
  ])
})
