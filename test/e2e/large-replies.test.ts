import { LIMITS } from '@drover/contracts/limits'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { type Stack, startStack, TEST_TOOLS } from '../fixture/stack.ts'

let stack: Stack
beforeAll(async () => {
  stack = await startStack({ patch: [TEST_TOOLS] })
})
afterAll(() => stack?.stop())

const frames = (events: object[]) =>
  events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('')

test('a reply with too many calls ends the turn with an error, as soon as it has them', async () => {
  stack.model.script = ({ response }) => {
    const calls = Array.from({ length: 5000 }, (_, index) => ({
      index,
      id: `c${index}`,
      function: { name: 'effect' },
    }))
    // The stream never ends by itself.
    response
      .writeHead(200)
      .write(frames(calls.map((call) => ({ choices: [{ delta: { tool_calls: [call] } }] }))))
    return undefined
  }
  expect(await stack.api.run('Go')).toMatchObject({
    reason: 'error',
    error: {
      code: 'PROVIDER_ERROR',
      message: expect.stringContaining(`more than ${LIMITS.replyCalls} tool calls`),
    },
  })
  expect(stack.model.requests).toHaveLength(1)
  expect(stack.effects()).toEqual([])
})

test('so does a call whose arguments never end', async () => {
  stack.model.script = ({ response }) => {
    const piece = { index: 0, function: { name: 'effect', arguments: 'a'.repeat(1e6) } }
    response
      .writeHead(200)
      .write(frames(Array(9).fill({ choices: [{ delta: { tool_calls: [piece] } }] })))
    return undefined
  }
  expect(await stack.api.run('Go')).toMatchObject({
    reason: 'error',
    error: { message: expect.stringContaining('longer than') },
  })
})
