import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { describeCall } from './describe.ts'

test.each([
  ['bash', '{"command":"cd app\\nnpm test"}', 'Ran cd app …'],
  ['bash', '{"command":"npm start","run_in_background":true}', 'Started a job npm start'],
  ['sleep', '{"seconds":600}', 'Slept for 10 min'],
  ['memory', '{"action":"write","name":"tone","text":"Be brief"}', 'Remembered tone'],
  ['call_tool', '{"name":"read","arguments":{"file_path":"a.ts"}}', 'Read a.ts'],
  ['mcp__shop__getOrder', '{"id":7301234567890123457}', 'shop: Get order id 7301234567890123457'],
  ['send_mail', '{"to":["ann@example.com"],"subject":"Hi"}', 'Send mail ann@example.com, Hi'],
  ['read', '{"url":"a caller\'s own read"}', "Read a caller's own read"],
  ['constructor', '{}', 'Constructor '],
])('%s %s reads as "%s"', (name, json, words) => {
  const { verb, subject } = describeCall(name, json, 'past')
  expect(`${verb} ${subject}`).toBe(words)
})

test('whatever a model writes gives one short line', () => {
  const names = fc.constantFrom('bash', 'todo_write', 'ask_user_question', 'call_tool', 'other')
  const keys = fc.constantFrom('command', 'todos', 'questions', 'name', 'arguments')
  const records = fc.dictionary(keys, fc.jsonValue()).map((value) => JSON.stringify(value))
  fc.assert(
    fc.property(names, fc.oneof(records, fc.json(), fc.string()), (name, json) => {
      expect(describeCall(name, json).subject).toMatch(/^[^\n]{0,202}$/)
    }),
    { seed: 22 },
  )
})
