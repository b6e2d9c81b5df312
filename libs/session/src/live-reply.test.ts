import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { LiveReply } from './live-reply.ts'

const delta = (attempt: number, offset: number, text: string) => ({
  type: 'agent/assistant-stream',
  data: { turn: 1, step: 1, attempt, text, reasoning: '', offset: { text: offset, reasoning: 0 } },
})
const start = [
  { type: 'turn/start', data: { turn: 1 } },
  { type: 'step/start', data: { step: 1 } },
]

function shown(items: any[]) {
  const live = new LiveReply()
  return items.reduce((text, item) => {
    const growth = live.apply(item)
    return growth ? (growth.voided ? '' : text) + growth.text : text
  }, '')
}

test('a delta that overtook its step is shown once the step has started', () => {
  expect(shown([delta(1, 0, 'Hi')])).toBe('')
  expect(shown([delta(1, 0, 'Hi'), ...start])).toBe('Hi')
})

test('the pieces add up to the message, however deltas are lost, repeated or moved', () => {
  const deltas = [delta(1, 0, 'void'), delta(2, 0, 'ab'), delta(2, 2, 'cd'), delta(2, 0, 'abcde'), delta(2, 5, 'f')]
  const events = [
    ...start,
    { type: 'assistant/attempt', data: { attempt: 1 } },
    { type: 'assistant/message', data: { text: 'abcdef' } },
  ]
  const arrivals = fc.array(fc.tuple(fc.constantFrom(...deltas), fc.nat(events.length)))
  fc.assert(
    fc.property(arrivals, (placed) => {
      const items = [...events, undefined].flatMap((event, index) => [
        ...placed.filter(([, at]) => at === index).map(([item]) => item),
        ...(event ? [event] : []),
      ])
      expect(shown(items)).toBe('abcdef')
    }),
    { seed: 1 },
  )
})
