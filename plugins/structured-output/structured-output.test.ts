import { describe, expect, test } from 'vitest'
import { api, data, lastBody, script, useStack } from '../../test/sessions/deployment.ts'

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

test('a listener on agent/output runs only in a turn that has an outputSchema', async () => {
  expect(await api.run('hello', { agent: 'stamped' })).not.toHaveProperty('output')
  script([{ text: '1' }])
  const { output } = await api.run('count', { agent: 'stamped', outputSchema: { type: 'integer' } })
  expect(output).toEqual({ stamped: 1 })
})
