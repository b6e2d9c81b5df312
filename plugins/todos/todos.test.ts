import { afterAll, beforeAll, expect, test } from 'vitest'
import { play } from '../../test/fixture/model.ts'
import { type Stack, startStack } from '../../test/fixture/stack.ts'

let stack: Stack

beforeAll(async () => {
  stack = await startStack({})
})
afterAll(() => stack?.stop())

test('the todo list is that of the last todo_write that was valid', async () => {
  const todos = [
    { content: 'Find it', status: 'in_progress' },
    { content: 'Fix it', status: 'in_progress' },
  ]
  const write = (list: object[]): [string, object] => ['todo_write', { todos: list }]
  const { session } = await stack.api.run(
    play(write(todos.slice(1)), write(todos), write([{ content: 'Rest', status: 'later' }])),
  )
  expect(await stack.api.ok('GET', `/v1/sessions/${session}/projections/todos`)).toEqual(todos)
  await stack.api.run(play(write([])), { session })
  expect(await stack.api.ok('GET', `/v1/sessions/${session}/projections/todos`)).toEqual([])
})
