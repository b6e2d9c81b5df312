import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { APART, type Stack, startStack } from '../fixture/stack.ts'

let stack: Stack

beforeAll(async () => {
  const name = join(import.meta.dirname, 'plugins/word-count.ts')
  stack = await startStack({ processes: APART, patch: [{ insert: [{ id: 'words', name }] }] })
})
afterAll(() => stack?.stop())

const count = async (text: string, api = stack.api) =>
  (await api.send('POST', '/v1/words', { text })).body

test('a plugin serves its own method in one process, and calls it from another', async () => {
  expect(await count('one two three')).toEqual({ words: 3, servedBy: 'session-store' })
})

test("the caller gets the handler's error, and invalid parameters are rejected", async () => {
  expect(await count('')).toMatchObject({ code: 'NOT_FOUND', detail: 'there are no words' })
  expect(await count('a'.repeat(21))).toMatchObject({ code: 'INVALID_REQUEST' })
})

test("an end user's request cannot call a store method that takes no caller", async () => {
  expect(await count('one', stack.api.as('alice'))).toMatchObject({ code: 'FORBIDDEN' })
})

test("a periodic task runs repeatedly, and a plugin's metrics are served", async () => {
  const ticks = async () => {
    const text = await (await fetch(`${stack.replica('session-store').url}/metrics`)).text()
    return Number(/^words_ticks_total (\d+)$/m.exec(text)?.[1])
  }
  await expect.poll(ticks).toBeGreaterThan(1)
})
