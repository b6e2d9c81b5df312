import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { LiveReply } from './live-reply.ts'

const delta = (offset: number, text: string) => ({
  type: 'agent/assistant-stream',
  data: { text, reasoning: '', offset: { text: offset, reasoning: 0 } },
})

function shown(items: any[]) {
  const live = new LiveReply()
  return items.reduce((text, item) => {
    const growth = live.apply(item)
    return growth ? (growth.voided ? '' : text) + growth.text : text
  }, '')
}

test('the text of a failed attempt is withdrawn', () => {
  expect(shown([delta(0, 'void'), { type: 'assistant/attempt' }, delta(0, 'ab')])).toBe('ab')
})

test('the pieces add up to the message, however deltas are lost or repeated', async () => {
  const deltas = fc.array(
    fc.constantFrom(delta(0, 'ab'), delta(2, 'cd'), delta(0, 'abcde'), delta(5, 'f')),
  )
  const addsUp = fc.property(deltas, (arrived) => {
    expect('abcdef'.startsWith(shown(arrived))).toBe(true)
    expect(shown([...arrived, { type: 'assistant/message', data: { text: 'abcdef' } }])).toBe(
      'abcdef',
    )
  })
  await fc.assert(addsUp, { seed: 1 })
})
