import { expect, test } from 'vitest'
import { api, data, echo, stack, useStack } from '../../test/sessions/deployment.ts'

useStack()

test('a model that repeats a call is reminded, rarely', async () => {
  let steps = 0
  stack.model.script = () => (++steps <= 17 ? { calls: [echo('same')] } : 'Done.')
  const { session } = await api.run('go', { agent: 'narrow' })
  const reminders = (await data(session, 'user/message'))
    .slice(1)
    .map(({ content }) => /echo (\d+) times/.exec(content)?.[1])
  expect(reminders).toEqual(['4', '16'])
})
