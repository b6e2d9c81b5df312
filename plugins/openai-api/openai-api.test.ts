import OpenAI from 'openai'
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest'
import { cutOnce } from '../../test/fixture/interruptions.ts'
import { obey, play } from '../../test/fixture/model.ts'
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

  const tools = [
    { type: 'function' as const, function: { name: 'locate', parameters: { type: 'object' } } },
  ]

  test.each([false, true])('runs its function tools, with stream: %s', async (stream) => {
    const seen: unknown[] = []
    const locate = (input: { who: string }) => seen.push(input) && `${input.who} is here`
    const runner = client().chat.completions.runTools({
      ...ask(
        play(
          [
            ['locate', { who: 'Ann' }],
            ['echo', { text: 'mine' }],
            ['locate', { who: 'Bo' }],
          ],
          ['locate', { who: 'Cy' }],
        ),
      ),
      stream: stream as false,
      tools: [
        {
          type: 'function',
          function: {
            name: 'locate',
            description: '',
            parameters: {},
            parse: JSON.parse,
            function: locate,
          },
        },
      ],
    })
    expect(await runner.finalContent()).toBe('Ann is here\nmine\nBo is here\nCy is here')
    expect(seen).toHaveLength(3)
    const completions = runner.allChatCompletions()
    expect(completions.map(({ choices }) => choices[0].message.tool_calls?.length)).toEqual([
      2,
      1,
      undefined,
    ])
    expect((await stack.api.ok('GET', `/v1/runs/${completions[2].id}`)).status).toBe('finished')
  })

  test('may repeat a result, and change its instructions and tools with one', async () => {
    const request = { ...ask(play(['locate'])), tools }
    const { message } = (await client().chat.completions.create(request)).choices[0]
    const answer = (content: string, tool_call_id = message.tool_calls![0].id) =>
      client().chat.completions.create(
        {
          model: 'default',
          tools: [{ type: 'function', function: { name: 'refund' } }],
          messages: [
            { role: 'system', content: 'You are billing now.' },
            ...request.messages,
            message,
            { role: 'tool', tool_call_id, content },
          ],
        },
        { maxRetries: 0 },
      )
    await expect(answer('here', 'call_1')).rejects.toMatchObject({
      status: 404,
      message: expect.stringContaining('call_1'),
    })
    const { choices } = await answer('here')
    const { prompt, body } = stack.model.requests.at(-1)!
    expect(prompt).toContain('You are billing now.')
    expect(
      body.tools!.map((tool) => tool.function.name).filter((name) => /locate|refund/.test(name)),
    ).toEqual(['refund'])
    expect((await answer('here')).choices).toEqual(choices)
    await expect(answer('gone')).rejects.toMatchObject({ status: 409 })
  })

  test('may leave a call unanswered, and go on in its session', async () => {
    const options = { headers: { 'drover-session': 'moved-on' } }
    await client().chat.completions.create({ ...ask(play(['locate'])), tools }, options)
    const { choices } = await client().chat.completions.create(ask('never mind'), options)
    expect(choices[0].message.content).toBe('You said: never mind')
  })

  test.each([false, true])('is told of a pending approval, with stream: %s', async (stream) => {
    const request = { ...ask(play(['effect', { text: 'asked' }])), model: 'careful' }
    const { completions } = client().chat
    const { id, choices } = await (stream
      ? completions.stream(request).finalChatCompletion()
      : completions.create(request))
    const [path] = /\/v1\/approvals\/\S+/.exec(choices[0].message.content!)!
    await stack.api.ok('POST', path, { decision: 'allow' })
    expect((await stack.api.outcome(id)).text).toBe('asked')
  })

  test('may send whatever clients usually send, and is told what had no effect', async () => {
    const ignored = {
      temperature: 1,
      top_p: 1,
      max_completion_tokens: 99,
      seed: 7,
      stop: ['x'],
      n: 1,
      logprobs: false,
    }
    const { data, response } = await client()
      .chat.completions.create({
        model: 'default',
        messages: [
          { role: 'user', name: 'ann', content: 'Where?' },
          {
            role: 'assistant',
            content: null,
            tool_calls: [
              { id: 'call_1', type: 'function', function: { name: 'locate', arguments: '{}' } },
            ],
          },
          { role: 'tool', tool_call_id: 'call_1', content: [{ type: 'text', text: 'Oslo' }] },
          { role: 'user', content: 'Thanks' },
        ],
        tools,
        tool_choice: 'none',
        safety_identifier: 'ann',
        store: null,
        ...ignored,
      })
      .withResponse()
    expect(data.choices[0].message.content).toMatch(/Where.*locate.*Oslo.*Thanks$/s)
    expect(response.headers.get('drover-ignored')).toBe(Object.keys(ignored).join(', '))
    expect(JSON.stringify(stack.model.requests.at(-1)!.body.tools)).not.toContain('"locate"')
  })

  test('is told which parameters are unsupported, and does not run a failed turn again', async () => {
    await expect(client().chat.completions.create({ ...ask('x'), n: 2 })).rejects.toMatchObject({
      status: 400,
      code: 'UNSUPPORTED_PARAMETER',
      message: expect.stringContaining('n above 1'),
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
