import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { ReplyText } from './reply-text.ts'

const delta = (at: number, whole: string, from: number, to: number) => ({
  type: 'agent/assistant-stream',
  session: 's',
  data: {
    turn: 1,
    step: 1,
    attempt: at,
    at,
    text: whole.slice(from, to),
    reasoning: '',
    offset: { text: from, reasoning: 0 },
  },
})
const LOG = ['step/start', 'assistant/attempt', 'assistant/message'].map((type, index) => ({
  type,
  seq: index + 1,
}))
const TEXTS = { 1: 'void', 2: 'kept text' }

/** What the reader is given while it has seen each number of events. */
function read(items: any[]) {
  const reply = new ReplyText(0)
  const given = ['', '', '', '']
  let seen = 0
  for (const item of items) {
    seen = item.seq ?? seen
    if (item.seq) reply.observe(item)
    else reply.add(item)
    const taken = reply.take()?.data
    if (taken) expect(taken.offset.text).toBe(given[seen].length)
    given[seen] += taken?.text ?? ''
  }
  return given
}

test('text is given only within its attempt, and never with a gap or a repeat', async () => {
  const piece = fc
    .tuple(fc.constantFrom(1, 2), fc.nat(3), fc.integer({ min: 1, max: 6 }))
    .map(([at, from, length]) => delta(at, TEXTS[at], from, from + length))
  await fc.assert(
    fc.property(fc.array(fc.array(piece), { minLength: 4, maxLength: 4 }), (groups) => {
      const [before, first, second, after] = read(
        groups.flatMap((pieces, index) => [...pieces, ...LOG.slice(index, index + 1)]),
      )
      expect([before, after]).toEqual(['', ''])
      expect([TEXTS[1].startsWith(first), TEXTS[2].startsWith(second)]).toEqual([true, true])
    }),
    { seed: 1, numRuns: 500 },
  )
})

test('a delta that is early, or ahead of earlier text, waits for its place', () => {
  expect(read([delta(1, 'abcd', 2, 4), LOG[0], delta(1, 'abcd', 0, 3)])[1]).toBe('abcd')
})

test('a reader that resumes after the end of a reply is not given its text', () => {
  const reply = new ReplyText(3)
  reply.add(delta(2, 'stale', 0, 5))
  expect([reply.take(), reply.unseen]).toEqual([undefined, { after: 2, until: 3 }])
  reply.catchUp(2, [LOG[2]])
  expect([reply.take(), reply.unseen]).toEqual([undefined, undefined])
})
