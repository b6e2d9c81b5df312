import { describe, expect, test } from 'vitest'
import { api, chat, data, echo, script, useStack } from '../../test/sessions/deployment.ts'

useStack()

describe('usage', () => {
  const spent = async (agent: string) =>
    (await api.ok('GET', '/v1/usage')).items.filter((item) => item.agent === agent)

  test('adds up by step, turn, session and tenant, counts a summary and not a fork, and outlives a delete', async () => {
    script([{ calls: [echo('a')] }])
    const session = await chat('counted', 2, 2000)
    await api.ok('POST', `/v1/sessions/${session}/compact`)
    await api.event(session, 'compaction/applied')
    const charges = [
      ...(await data(session, 'assistant/message')),
      ...(await data(session, 'compaction/summarised')),
    ]
    const inputTokens = charges.reduce((sum, { usage }) => sum + usage.inputTokens, 0)
    const usage = {
      inputTokens,
      outputTokens: 20,
      cost: expect.closeTo((inputTokens + 40) / 1e6, 10),
    }
    expect(await api.ok('GET', `/v1/sessions/${session}/usage`)).toMatchObject({
      usage,
      context: { window: 8000 },
      turns: [
        { turn: 1, usage: { outputTokens: 10 } },
        { turn: 2, usage: { outputTokens: 5 } },
      ],
    })

    const fork = await api.ok('POST', `/v1/sessions/${session}/fork`, {})
    expect(await api.ok('GET', `/v1/sessions/${fork.id}/usage`)).toMatchObject({
      usage: { inputTokens: 0, cost: 0 },
      turns: [],
    })
    await api.ok('DELETE', `/v1/sessions/${session}`)
    const days = await spent('counted')
    const total = (of) => days.reduce((sum, day) => sum + of(day), 0)
    expect([
      total((day) => day.turns),
      total((day) => day.usage.inputTokens),
      total((day) => day.usage.cost),
    ]).toEqual([2, inputTokens, usage.cost])
  })

  test('shows an unknown price as unknown, and takes a range of days', async () => {
    await api.run('hello', { agent: 'narrow' })
    expect((await spent('narrow'))[0].usage).not.toHaveProperty('cost')
    expect((await api.ok('GET', '/v1/usage')).usage).not.toHaveProperty('cost')
    expect(await api.ok('GET', '/v1/usage?to=2001-01-01')).toMatchObject({ turns: 0, items: [] })
    expect((await api.send('GET', '/v1/usage?from=2030-02-30')).status).toBe(400)
  })
})
