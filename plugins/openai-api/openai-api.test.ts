import OpenAI from 'openai'
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest'
import { cutOnce } from '../../test/fixture/interruptions.ts'
import { obey } from '../../test/fixture/model.ts'
import {
  API_KEY,
  CAREFUL_AGENT,
  type Stack,
  startStack,
  TEST_TOOLS,
} from '../../test/fixture/stack.ts'

let stack: Stack
let url: string

beforeAll(async () => {
  stack = await startStack({ patch: [TEST_TOOLS, CAREFUL_AGENT] })
  url = stack.api.url
})
afterEach(() => {
  stack.model.script = obey
})
afterAll(() => stack?.stop())

describe("OpenAI's client", () => {
  const client = () => new OpenAI({ baseURL: `${url}/v1`, apiKey: API_KEY })
  const ask = (content: string) => ({
    model: 'default',
    messages: [{ role: 'user' as const, content }],
  })

  test('lists agents as models, and passes on the conversation', async () => {
    expect((await client().models.list()).data.map(({ id }) => id)).toEqual(
      expect.arrayContaining(['default', 'careful']),
    )
    const messages: any = [
      { role: 'system', content: 'Be kind.' },
      { role: 'user', content: 'One' },
      { role: 'assistant', content: 'Two' },
      { role: 'user', content: 'Three' },
    ]
    const { choices, usage } = await client().chat.completions.create({
      model: 'default',
      messages,
    })
    expect(choices).toMatchObject([
      {
        finish_reason: 'stop',
        message: { content: expect.stringMatching(/Be kind.*One.*Two.*Three$/s) },
      },
    ])
    expect(usage?.total_tokens).toBe(15)
  })

  test('streams a turn with tools, and continues its session', async () => {
    stack.model.script = (request) =>
      request.results.length > 0
        ? 'Found.'
        : { text: 'Looking.', calls: [{ name: 'echo', arguments: { text: 'x' } }] }
    const final = await client()
      .chat.completions.stream({ ...ask('find'), stream_options: { include_usage: true } })
      .finalChatCompletion()
    expect(final).toMatchObject({
      choices: [{ message: { content: 'Looking.\n\nFound.' } }],
      usage: { total_tokens: 30 },
    })
    const { session } = await stack.api.ok('GET', `/v1/runs/${final.id}`)
    await client().chat.completions.create(ask('again'), { headers: { 'drover-session': session } })
    expect(await stack.api.events(session, 'turn/end')).toHaveLength(2)
  })

  test.each([
    ['goes on if a retry says the same', 'draft, and more', 'draft, and more'],
    ['fails if it says something else', 'other words', 'REPLY_RESTARTED'],
  ])('%s as was already streamed', async (_, final, expected) => {
    const seen = Promise.withResolvers<void>()
    cutOnce(stack, seen.promise, final)
    const stream = client()
      .chat.completions.stream(ask('write'))
      .on('content', (delta) => delta && seen.resolve())
    expect(await stream.finalContent().catch((error) => error.code)).toBe(expected)
  })

  test('leaves no image behind once its session is deleted', async () => {
    const content = [
      { type: 'image_url' as const, image_url: { url: 'data:image/png;base64,iVBORw0KGgo=' } },
    ]
    const { id } = await client().chat.completions.create({
      model: 'default',
      messages: [{ role: 'user', content }],
    })
    expect(await stack.query('select name from blobs')).toHaveLength(1)
    const { session } = await stack.api.ok('GET', `/v1/runs/${id}`)
    await stack.api.ok('DELETE', `/v1/sessions/${session}`)
    await expect.poll(() => stack.query('select name from blobs')).toEqual([])
  })

  test('is told which parameters are unsupported, and does not run a failed turn again', async () => {
    await expect(
      client().chat.completions.create({ ...ask('x'), temperature: 0 }),
    ).rejects.toMatchObject({
      status: 400,
      code: 'UNSUPPORTED_PARAMETER',
      message: expect.stringContaining('temperature'),
    })
    await expect(
      client().chat.completions.create({ ...ask('x'), model: 'gpt-5.1' }),
    ).rejects.toMatchObject({
      status: 404,
      code: 'AGENT_NOT_FOUND',
    })
    stack.model.script = () => ({ status: 401 })
    await expect(client().chat.completions.create(ask('doomed'))).rejects.toMatchObject({
      status: 502,
      code: 'AUTHENTICATION',
    })
    expect(stack.model.requests.filter(({ prompt }) => prompt === 'doomed')).toHaveLength(1)
  })
})
