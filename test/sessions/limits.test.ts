import { describe, expect, test } from 'vitest'
import { obey } from '../fixture/model.ts'
import { api, chat, data, echo, lastBody, script, stack, useStack } from './deployment.ts'

useStack()

describe('structured output', () => {
  const outputSchema = {
    type: 'object',
    properties: { n: { type: 'integer' } },
    required: ['n'],
    additionalProperties: false,
  }
  const answers = (...texts: string[]) =>
    script(
      texts.map((text) => ({ text })),
      { window: 128_000 },
    )

  test('is asked for, corrected, validated and kept with the run, and the next run is free of it', async () => {
    answers('{"n":"7","extra":1}', 'Sorry:\n```json\n{"n":7}\n```')
    const outcome = await api.run('count', { agent: 'roomy', outputSchema })
    expect(outcome).toMatchObject({ reason: 'completed', output: { n: 7 } })
    expect(lastBody().messages[0].content).toContain(JSON.stringify(outputSchema))
    expect(lastBody().messages.at(-1).content).toMatch(/extra.*\/n must be integer/)
    expect(await api.ok('GET', `/v1/runs/${outcome.id}`)).toEqual(outcome)
    expect(await api.run('chat', { session: outcome.session })).not.toHaveProperty('output')
    expect(JSON.stringify(lastBody())).not.toContain('additionalProperties')
  })

  test('fails with a code after two corrections', async () => {
    answers('no', 'no', 'no', '{"n":1}')
    const outcome = await api.run('count', { agent: 'roomy', outputSchema })
    expect(outcome).toMatchObject({
      reason: 'error',
      text: 'no',
      error: { code: 'INVALID_OUTPUT', message: expect.stringMatching(/not JSON/) },
    })
    expect(await data(outcome.session, 'assistant/message')).toHaveLength(3)
  })

  test('refuses a bad schema at once, and makes no session', async () => {
    const reply = await api.send('POST', '/v1/runs', {
      content: 'x',
      session: 'unmade',
      outputSchema: { type: 'strnig' },
    })
    expect(reply).toMatchObject({
      status: 400,
      body: { detail: expect.stringMatching(/outputSchema.*type/) },
    })
    expect((await api.send('GET', '/v1/sessions/unmade')).status).toBe(404)
  })
})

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

test('a model that repeats a call is reminded, rarely', async () => {
  let steps = 0
  stack.model.script = () => (++steps <= 17 ? { calls: [echo('same')] } : 'Done.')
  const { session } = await api.run('go', { agent: 'narrow' })
  const reminders = (await data(session, 'user/message'))
    .slice(1)
    .map(({ content }) => /echo (\d+) times/.exec(content)?.[1])
  expect(reminders).toEqual(['4', '16'])
})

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
