import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { obey, play } from '../../test/fixture/model.ts'
import { until } from '../../test/fixture/processes.ts'
import { type Stack, startStack } from '../../test/fixture/stack.ts'

const MONTH = 30 * 86_400
let stack: Stack

beforeAll(async () => {
  const hurried = {
    id: 'hurried',
    name: 'drover-harness/agent',
    config: { budget: { seconds: 600 } },
  }
  stack = await startStack({ patch: [{ insert: [hurried] }] })
})
afterAll(() => stack?.stop())

const sleep = (seconds: unknown) => play(['sleep', { seconds }])
const send = (session: string, mode: string) =>
  stack.api.ok('POST', `/v1/sessions/${session}/messages`, { content: mode, mode })
const results = async (session: string) =>
  (await stack.api.events(session, 'tool/result')).map(({ data }) => data)

async function asleep() {
  const run = await stack.api.start(sleep(MONTH))
  await until('the session to rest', async () => {
    const { state } = await stack.api.ok('GET', `/v1/sessions/${run.session}`)
    return state === 'waiting'
  })
  return run
}

test('a sleep ends no sooner than its time, and tells the model the time', async () => {
  const { session, text } = await stack.api.run(sleep(0.3))
  const { until } = (await stack.api.event(session, 'tool/parked')).data.detail
  const called = await stack.api.event(session, 'tool/call')
  expect(Date.parse(until)).toBeGreaterThanOrEqual(Date.parse(called.time) + 300)
  const [, now = ''] = /^Slept for 0.3 s. It is now (.+)\.$/.exec(text) ?? []
  expect(Date.parse(now)).toBeGreaterThanOrEqual(Date.parse(until))
})

test('a sleeping session has no loop and no worker, and a cancel ends it', async () => {
  const { id, session } = await asleep()
  expect(await stack.query('select holders from sessions where id = $1', [session])).toEqual([
    { holders: '' },
  ])
  expect((await stack.api.ok('GET', `/v1/sessions/${session}`)).waitingFor).toMatchObject([
    { kind: 'answer', name: 'sleep' },
  ])
  await stack.api.ok('POST', `/v1/sessions/${session}/cancel`)
  expect((await stack.api.outcome(id)).reason).toBe('cancelled')
})

test('a steer ends a sleep, and enters the same turn', async () => {
  const { id, session } = await asleep()
  await send(session, 'steer')
  expect((await stack.api.outcome(id)).text).toBe('You said: steer')
  expect(await results(session)).toMatchObject([{ content: expect.stringMatching(/early/) }])
})

test.each([
  ['steer', MONTH, /early/],
  ['inject', 1, /^Slept/],
  ['followup', 1, /^Slept/],
])('a waiting %s decides a sleep of %i s as %s', async (mode, seconds, result) => {
  const session = `early-${mode}`
  stack.model.script = async (request) => {
    stack.model.script = obey
    await send(session, mode)
    return obey(request)
  }
  const { id } = await stack.api.start(sleep(seconds), { session })
  await stack.api.outcome(id)
  expect(await results(session)).toMatchObject([{ content: expect.stringMatching(result) }])
})

test.each([
  ['default', MONTH + 1, /30 days/],
  ['default', -1, /seconds/],
  ['hurried', 600, /may last 600 seconds/],
])('%s cannot sleep for %i s', async (agent, seconds, why) => {
  const { session } = await stack.api.run(sleep(seconds), { agent })
  expect(await results(session)).toMatchObject([
    { code: 'INVALID_ARGUMENTS', content: expect.stringMatching(why) },
  ])
})

test("gives way to a deployment's own tool of that name", async () => {
  const plugin = `
    import { z } from 'drover-harness/plugin'
    export const service = 'tool-executor'
    export const inject = ['tools']
    export const apply = ({ tools }) =>
      tools.register({ name: 'sleep', description: 'Mine', input: z.object({}), execute: () => 'mine' })`
  const own = await startStack({
    files: { 'mine.mjs': plugin },
    patch: [{ insert: [{ id: 'mine', name: './mine.mjs' }] }],
  })
  onTestFinished(() => own.stop())
  expect((await own.api.run(sleep(MONTH))).text).toBe('mine')
  const offered = own.model.requests[0].body.tools.filter((tool) => tool.function.name === 'sleep')
  expect(offered).toMatchObject([{ function: { description: 'Mine' } }])
})
