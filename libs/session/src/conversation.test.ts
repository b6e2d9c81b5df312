import { stamp } from '@drover/contracts/events'
import { expect, test } from 'vitest'
import { projectRequest } from './conversation.ts'

const header = {
  route: { provider: 'p', model: 'm', contextWindow: 1000 },
  params: {},
  system: 'Be good.',
  tools: [],
}
const user = (content) => ['user/message', { content }]
const reply = (text, ...ids) => [
  'assistant/message',
  { text, toolCalls: ids.map((callId) => ({ callId, name: 't', arguments: '{}' })) },
]
const result = (callId, content, more = {}) => [
  'tool/result',
  { callId, isError: false, content, ...more },
]
const end = (clip?) => ['step/end', { clip }]
const compaction = (data) => ['compaction/applied', { ...data, checkpoint: { header } }]

/** The header is event 1. */
function request(...events): any {
  const drafts = [['request/header', header], ...events].map(([type, data]) => ({ type, data }))
  return projectRequest(stamp(drafts, 's', 0, ''))
}
const texts = (...events) =>
  request(...events).messages.map(({ role, content, text }) => `${role}: ${content ?? text}`)

test('results are listed in the order of their calls, and notes after them all', () => {
  expect(
    texts(
      user('go'),
      reply('ok', 'a', 'b'),
      result('b', 'B', { context: ['note'] }),
      result('a', 'A'),
      end(),
    ),
  ).toEqual(['user: go', 'assistant: ok', 'tool: A', 'tool: B', 'user: note'])
})

test('a blank reply or note is left out', () => {
  expect(
    texts(
      user('go'),
      reply(' \n'),
      end(),
      reply('', 'a'),
      result('a', 'A', { context: [''] }),
      end(),
    ),
  ).toEqual(['user: go', 'assistant: ', 'tool: A'])
})

test('a step that ends without a result is reported as damage', () => {
  expect(() => request(reply('', 'a'), end())).toThrow(/damaged.*call a/)
})

test('a clipped step cuts only its large results, and names the event that has each whole', () => {
  const [, small, large] = texts(
    reply('', 'a', 'b'),
    result('a', 'A'),
    result('b', 'B'.repeat(5000)),
    end(400),
  )
  expect(small).toBe('tool: A')
  expect(large).toMatch(/^tool: B{200,}\n.*read_whole \{"id":"4".*\nB{100,}$/)
})

test('a summary is a user message, in place of all before what is kept', () => {
  const task = { turn: 1, text: 'old' }
  expect(
    texts(
      user('old'),
      reply('done'),
      end(),
      user('new'),
      compaction({ keepFrom: 5, summary: 'SUM', task }),
    ),
  ).toEqual([expect.stringMatching(/^user: .*<summary>\nSUM\n.*<request>\nold\n/s), 'user: new'])
})

test('a trim cuts the results of old steps, and nothing else', () => {
  const long = 'x'.repeat(1000)
  const step = (id) => [reply(long, id), result(id, long), end()]
  const sizes = texts(
    user(long),
    ...step('a'),
    ...step('b'),
    compaction({ keepFrom: 2, trim: { before: 6, bytes: 300 } }),
  )
  expect(sizes.map(({ length }) => length > 1000)).toEqual([true, true, false, true, true])
})

test('the request for a summary is one message, without tools, that fits however large the history is', () => {
  const steps = Array.from({ length: 200 }, (_, n) => [
    reply('', `c${n}`),
    result(`c${n}`, `r${n} ${'x'.repeat(9000)}`),
    end(),
  ])
  const order = { ...header, system: 'Summarise.', keepFrom: 600, bytes: 4000 }
  const { system, tools, messages } = request(user('the task'), ...steps.flat(), [
    'compaction/summarising',
    order,
  ])
  expect({ system, tools, count: messages.length }).toEqual({
    system: 'Summarise.',
    tools: [],
    count: 1,
  })
  expect(messages[0].content.length).toBeLessThan(4100)
  expect(messages[0].content).toMatch(/the task.*r198 /s)
  expect(messages[0].content).not.toContain('r199')
})
