import { expect, test } from 'vitest'
import { timeline } from './timeline.ts'

const log = (...events: [ms: number, type: string, data?: object][]): any[] =>
  events.map(([ms, type, data], index) => ({
    seq: index + 1,
    type,
    data,
    time: new Date(ms).toISOString(),
  }))

test('a takeover, a wait before a retry and overlapping calls each get their own span', () => {
  const spans = timeline(
    log(
      [0, 'step/start', { step: 1 }],
      [10, 'assistant/attempt', { error: { code: 'INTERRUPTED' } }],
      [20, 'assistant/attempt', { error: { code: 'RATE_LIMITED' }, retryAt: 50 }],
      [60, 'assistant/message'],
      [60, 'tool/call', { callId: 'a', name: 'read' }],
      [60, 'tool/call', { callId: 'b', name: 'bash' }],
      [65, 'approval/asked', { callId: 'b' }],
      [70, 'tool/result', { callId: 'a', isError: false }],
    ),
  )
  expect(spans.map(({ kind, start, end, row }) => [kind, start, end, row])).toEqual([
    ['takeover', 0, 10, 0],
    ['retry', 10, 20, 0],
    ['model', 50, 60, 0],
    ['tool', 60, 70, 0],
    ['tool', 60, 65, 1],
    ['waiting', 65, undefined, 1],
  ])
})
