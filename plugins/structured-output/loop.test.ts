import { expect, test } from 'vitest'
import { jsonIn } from './loop.ts'

test.each([
  ['bare', '{"a":1}', { a: 1 }],
  ['after a BOM', '\ufeff {"a":1}\r\n', { a: 1 }],
  ['that is a scalar', 'null', null],
  ['in a fence', 'Here {it} is:\r\n```JSON\r\n{"a":1}\r\n```\r\nDone.', { a: 1 }],
  ['in the last of two fences', '```\n[1]\n```\nNo, wait:\n```\n[2]\n```', [2]],
  ['that holds a fence', '```json\n{"a":"```js x```"}\n```', { a: '```js x```' }],
  ['among prose', 'The answer is [{"a":1}]. Enjoy!', [{ a: 1 }]],
])('JSON %s is found', (_, text, value) => {
  expect(jsonIn(text)).toEqual({ value })
})

test.each([
  ['prose', 'I cannot.', /not JSON/],
  ['a cut object, even if a part of it is whole', '{"a":{"b":1},"c":', /not JSON/],
  ['a number that would be stored as null', '{"a":1e999}', /too large/],
  ['deep nesting', `${'['.repeat(100)}${']'.repeat(100)}`, /nested/],
])('%s is refused', (_, text, problem) => {
  expect(jsonIn(text)).toEqual({ problem: expect.stringMatching(problem) })
})
