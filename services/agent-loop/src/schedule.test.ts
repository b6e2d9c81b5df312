import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { schedule } from './schedule.ts'

const tools = [
  { name: 'safe', isConcurrencySafe: true, hash: 'h' },
  { name: 'alone', isConcurrencySafe: false, hash: 'h' },
]
const callsOf = (specs: string[]): any[] =>
  specs.map((spec, index) => ({
    callId: `${index}`,
    name: spec.split(':')[0],
    status: spec.split(':')[1] ?? 'pending',
  }))
const started = (specs: string, maxParallel = 10) =>
  schedule(callsOf(specs.split(' ')), { tools, maxParallel })
    .map(({ type, data }: any) => (type === 'tool/call' ? data.callId : data.code))
    .join(' ')

test.each([
  ['safe neighbours start together, up to a barrier', 'safe safe alone safe', '0 1'],
  ['a barrier waits for those before it', 'safe:closed safe:claimed alone', ''],
  ['a barrier runs alone', 'safe:closed alone safe', '1'],
  ['nothing passes a parked barrier', 'alone:parked safe', ''],
  ['a barrier waits for a parked call', 'safe:parked alone', ''],
  ['an unknown tool is answered at once, and holds up nothing', 'nope safe', '0 UNKNOWN_TOOL 1'],
])('%s', (_, specs, expected) => {
  expect(started(specs)).toBe(expected)
})

test('a parked call takes no slot', () => {
  expect(started('safe:parked safe:queued safe safe', 2)).toBe('2')
})

test('under a limit of zero, calls still run one at a time', () => {
  expect([started('safe safe', 0), started('safe:parked safe', 0)]).toEqual(['0', ''])
})

test('in whatever order calls finish, each starts once, in order, within the limit, and a barrier overlaps none', async () => {
  const names = fc.array(fc.constantFrom('safe', 'safe', 'alone', 'nope'), { maxLength: 15 })
  await fc.assert(
    fc.property(
      names,
      fc.integer({ min: 1, max: 4 }),
      fc.array(fc.nat(), { minLength: 15 }),
      (specs, maxParallel, choices) => {
        const picks = [...choices]
        const calls = callsOf(specs)
        const order: string[] = []
        for (;;) {
          for (const { type, data } of schedule(calls, { tools, maxParallel }) as any[]) {
            if (type === 'tool/call') order.push(data.callId)
            calls[data.callId].status = type === 'tool/call' ? 'queued' : 'closed'
          }
          const running = calls.filter(({ status }) => status === 'queued')
          if (running.length === 0) break
          expect(running.length).toBeLessThanOrEqual(
            running.some(({ name }) => name === 'alone') ? 1 : maxParallel,
          )
          running[picks.pop()! % running.length].status = 'closed'
        }
        expect(order).toEqual(calls.map(({ callId }) => callId))
      },
    ),
    { seed: 1 },
  )
})
