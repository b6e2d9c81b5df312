import { join } from 'node:path'
import pg from 'pg'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { type Stack, startStack } from '../fixture/stack.ts'

let stack: Stack

beforeAll(async () => {
  const insert = ['reversing-loop', 'sealed-persistence'].map((id) => ({
    id,
    name: join(import.meta.dirname, `plugins/${id}.ts`),
  }))
  const patch = [{ id: 'loop', disabled: true }, { id: 'persistence', disabled: true }, { insert }]
  stack = await startStack({ patch, processes: [['session-store'], ['agent-loop'], ['api']] })
})
afterAll(() => stack?.stop())

test('another loop serves the same callers', async () => {
  const { session, ...outcome } = await stack.api.run('stressed')
  expect(outcome).toMatchObject({ reason: 'completed', text: 'desserts' })
  await stack.api.ok('POST', `/v1/sessions/${session}/messages`, { content: 'drawer' })
  expect((await stack.api.event(session, 'assistant/message', 2)).data.text).toBe('reward')
  expect(stack.model.requests).toEqual([])
})

test('another persistence stores and reads every event', async () => {
  const { id, session } = await stack.api.run('a secret')
  expect((await stack.api.outcome(id)).text).toBe('terces a')
  const log = await stack.api.events(session)
  const database = new pg.Client(stack.servers.postgres.url)
  await database.connect()
  const { rows } = await database
    .query(
      'select data from events join sessions s on s.uid = session where s.id = $1 order by seq',
      [session],
    )
    .finally(() => database.end())
  expect(rows.map(({ data }) => JSON.parse(atob(JSON.parse(data).sealed)))).toEqual(
    log.map(({ data }) => data),
  )
})
