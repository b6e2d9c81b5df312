import { expect, test } from 'vitest'
import type { Event } from './invariants.ts'
import { checkSchedule, checkSleeps } from './timers.ts'

const at = (seconds: number) => new Date(seconds * 1000).toISOString()
const event = (type: string, data: object, time = 0): Event => ({
  session: 's',
  seq: 1,
  type,
  time: at(time),
  data,
})
const message = (run: string) => event('inbox/added', { content: 'beat', run })

/** The second firing was late, after an outage, and the third was skipped. */
function healthy() {
  const firings = [
    { scheduledAt: at(1), firedAt: at(1.1), run: 'a' },
    { scheduledAt: at(2), firedAt: at(4.5), run: 'b' },
    { scheduledAt: at(5), firedAt: at(5.1), skipped: true },
  ]
  const log = [
    message('a'),
    message('b'),
    event('tool/parked', { callId: 'c', kind: 'sleep', detail: { until: at(3) } }),
    event('tool/answered', { callId: 'c' }, 3.1),
  ]
  return { firings, log }
}

function check({ firings, log }: ReturnType<typeof healthy>) {
  const logs = new Map([['s', log]])
  const schedule = { id: 'beat', everyMs: 1000, first: at(1), until: at(5), firings }
  return [...checkSchedule(logs, schedule), ...checkSleeps(logs)]
}

test('a healthy history passes', () => {
  expect(check(healthy())).toEqual([])
})

test.each<[string, string, (history: ReturnType<typeof healthy>) => unknown]>([
  ['a missed time', 'was due', ({ firings }) => (firings[1]!.firedAt = at(2.1))],
  ['a time that fired twice', 'was due', ({ firings }) => firings.push(firings[2]!)],
  ['a timer that was lost', 'stopped firing', ({ firings }) => firings.pop()],
  ['a firing without its run', 'have it 0 times', ({ log }) => log.shift()],
  ['a run that started twice', 'have it 2 times', ({ log }) => log.push(message('a'))],
  ['a run without a firing', 'lists z 0 times', ({ log }) => log.push(message('z'))],
  ['a sleep that never woke', 'woke at []', ({ log }) => log.pop()],
  ['a sleep that woke twice', 'woke at', ({ log }) => log.push(log[3]!)],
  ['a sleep that woke early', 'woke at', ({ log }) => (log[3]!.time = at(2.9))],
])('%s is caught', (_, words, plant) => {
  const history = healthy()
  plant(history)
  expect(check(history)).toMatchObject([{ message: expect.stringContaining(words) }])
})
