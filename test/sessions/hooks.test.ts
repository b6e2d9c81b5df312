import { expect, test } from 'vitest'
import { api, data, echo, script, stack, useStack } from './deployment.ts'

useStack()

test('a steer that a hook removes brings no further request', async () => {
  const gate = Promise.withResolvers<void>()
  stack.model.script = () => ({ text: 'first', hold: gate.promise })
  const { id, session } = await api.start('slow', { agent: 'deaf' })
  await api.event(session, 'step/start')
  await api.ok('POST', `/v1/sessions/${session}/messages`, { content: 'ignore me', mode: 'steer' })
  gate.resolve()
  expect((await api.outcome(id)).reason).toBe('completed')
  expect(await data(session, 'step/start')).toHaveLength(1)
})

test("a listener on agent/call-limits sets how many of a reply's calls run at once", async () => {
  const eventsOfCalls = async (agent: string) => {
    script([{ calls: [echo('a'), echo('b')] }])
    const { session } = await api.run('go', { agent })
    const types = (await api.events(session)).map(({ type }) => type)
    return types.filter((type) => type === 'tool/call' || type === 'tool/result')
  }
  expect((await eventsOfCalls('narrow')).slice(0, 2)).toEqual(['tool/call', 'tool/call'])
  expect((await eventsOfCalls('serial')).slice(0, 2)).toEqual(['tool/call', 'tool/result'])
})
