import { describe, expect, test } from 'vitest'
import { obey } from '../../test/fixture/model.ts'
import { api, data, echo, stack, useStack } from '../../test/sessions/deployment.ts'

useStack()

describe('a budget', () => {
  test.each([
    ['tokens', 'MAX_TOKENS'],
    ['money', 'MAX_COST'],
    ['unpriced', 'PRICE_UNKNOWN'],
    ['hasty', 'MAX_SECONDS'],
  ])(
    'ends a turn of the agent "%s" with %s, and the next turn has a new one',
    async (agent, code) => {
      stack.model.script = () => ({ calls: [echo(`${Math.random()}`)] })
      const { session, ...outcome } = await api.run('go', { agent })
      expect(outcome).toMatchObject({ reason: 'budget', error: { code } })
      stack.model.script = obey
      if (agent !== 'hasty') expect((await api.run('go on', { session })).reason).toBe('completed')
    },
  )

  test('holds against a plugin that never lets a turn stop', async () => {
    const { session, reason } = await api.run('go', { agent: 'nagged' })
    expect([reason, (await api.ok('GET', `/v1/sessions/${session}`)).state]).toEqual([
      'budget',
      'idle',
    ])
    expect(await data(session, 'turn/start')).toHaveLength(1)
  })
})
