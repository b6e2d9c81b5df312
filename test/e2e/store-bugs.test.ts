import { afterAll, beforeAll, expect, test } from 'vitest'
import { until } from '../fixture/processes.ts'
import { type Stack, startStack } from '../fixture/stack.ts'

let stack: Stack
beforeAll(async () => {
  stack = await startStack()
})
afterAll(() => stack?.stop())

const logged = (text: string) =>
  until(text, () => stack.replica('session-store').output.includes(text), 30_000)

test.each(['pool', 'timeout', 'connect'])(
  'an error whose text holds "%s" is not taken for an outage',
  async (word) => {
    const { session } = await stack.api.run('hello')
    await stack.query('update sessions set origin = $1 where id = $2', [word, session])
    expect((await stack.api.send('GET', `/v1/sessions/${session}`)).status).toBe(500)
    await logged(`\\"${word}\\" is not valid JSON`)
    await stack.query('delete from sessions where id = $1', [session])
  },
)

test('an event that the relay fails on is logged with its session, and is relayed once it is mended', async () => {
  const { session } = await stack.api.run('hello')
  const isRelayed = async () =>
    (await stack.query('select from sessions where id = $1 and not unrelayed', [session])).length >
    0
  await until('the session to be relayed', isRelayed)
  const second = 'seq = 2 and session = (select uid from sessions where id = $1)'
  await stack.query(`update events set data = '!' || data where ${second}`, [session])
  await stack.query('update sessions set relayed = 0, unrelayed = true where id = $1', [session])
  await logged(`"session":"${session}","msg":"a session's events could not be relayed"`)
  await stack.query(`update events set data = substr(data, 2) where ${second}`, [session])
  await until('the session to be relayed again', isRelayed)
})
