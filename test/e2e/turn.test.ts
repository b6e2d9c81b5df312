import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest'
import type { Api } from '../fixture/api.ts'
import { obey, play } from '../fixture/model.ts'
import { APART, type Stack, startStack, TEST_TOOLS } from '../fixture/stack.ts'

let stack: Stack
let api: Api

beforeAll(async () => {
  const agents = [
    { id: 'misspelt', name: 'drover-harness/agent', config: { tools: { ask: ['efect'] } } },
    {
      id: 'brief',
      name: 'drover-harness/agent',
      config: { prompt: 'Be brief, {{agent}}.', maxSteps: 2, tools: { allow: ['echo'] } },
    },
  ]
  stack = await startStack({ processes: APART, patch: [TEST_TOOLS, { insert: agents }] })
  api = stack.api
})
afterEach(() => {
  stack.model.script = obey
})
afterAll(() => stack?.stop())

const types = async (session: string) => (await api.events(session)).map(({ type }) => type)
const lastMessages = () =>
  stack.model.requests.at(-1)!.body.messages.filter(({ role }) => role !== 'system')

describe('a turn', () => {
  test('crosses five processes and leaves a gapless log', async () => {
    const outcome = await api.run(play(['effect', { text: 'one' }]))
    expect(outcome).toMatchObject({
      reason: 'completed',
      text: 'one',
      usage: { inputTokens: 20, outputTokens: 10 },
    })
    const events = await api.events(outcome.session)
    expect(events.map(({ seq }) => seq)).toEqual(events.map((_, index) => index + 1))
    const expected = `session/created inbox/added turn/start step/start user/message request/header assistant/message tool/call
      tool/start tool/result step/end step/start assistant/message step/end run/finished turn/end`
    expect(events.map(({ type }) => type)).toEqual(expected.split(/\s+/))
    expect(await api.ok('GET', `/v1/runs/${outcome.id}`)).toEqual(outcome)
    expect(await api.ok('GET', `/v1/sessions/${outcome.session}`)).toMatchObject({
      state: 'idle',
      head: events.length,
    })
  })

  test('continues the conversation of its session', async () => {
    const { session } = await api.run('first')
    await api.run('second', { session })
    expect(lastMessages().map(({ content }) => content)).toEqual([
      'first',
      'You said: first',
      'second',
    ])
  })

  test('can be rebuilt request by request', async () => {
    const { session } = await api.run(play(['echo', { text: 'a' }]), { agent: 'brief' })
    const reply = (await api.events(session, 'assistant/message'))[1]
    const request = await api.ok('GET', `/v1/sessions/${session}/requests/${reply.seq}`)
    expect(request.system).toContain('Be brief, brief.')
    expect(request.tools.map(({ name }) => name)).toEqual(['echo'])
    expect(request.messages.map(({ role }) => role)).toEqual(['user', 'assistant', 'tool'])
    expect((await api.send('GET', `/v1/sessions/${session}/requests/2`)).status).toBe(404)
  })

  test('ends with budget at maxSteps, and can be continued', async () => {
    const step: any = ['echo', { text: 'again' }]
    const outcome = await api.run(play(step, step, step), { agent: 'brief' })
    expect(outcome.reason).toBe('budget')
    expect(await api.events(outcome.session, 'step/start')).toHaveLength(2)
    expect((await api.run('go on', { session: outcome.session })).reason).toBe('completed')
  })

  test('tells the model of broken arguments and of tools that it does not have', async () => {
    const { session, reason } = await api.run(
      play([
        ['echo', '{"text":'],
        ['echo', { text: 1 }],
        ['effect', { text: 'hidden' }],
      ]),
      { agent: 'brief' },
    )
    expect(reason).toBe('completed')
    const results = (await api.events(session, 'tool/result'))
      .map(({ data }) => data)
      .sort((a, b) => a.callId.localeCompare(b.callId))
    expect(results.map(({ code }) => code)).toEqual([
      'INVALID_ARGUMENTS',
      'INVALID_ARGUMENTS',
      'UNKNOWN_TOOL',
    ])
    expect(stack.effects()).not.toContain('hidden')
  })

  test('does not start with a misspelt name in tools.ask, which would leave the real tool unguarded', async () => {
    const outcome = await api.run(play(['effect', { text: 'unasked' }]), { agent: 'misspelt' })
    expect(outcome.error).toMatchObject({
      code: 'INVALID_CONFIG',
      message: expect.stringContaining('"efect"'),
    })
    expect(stack.effects()).not.toContain('unasked')
  })

  test('keeps NUL, lone surrogates and payloads past the limit of NATS', async () => {
    const odd = 'x\0y \ud800 \\u0000 \\N 😀\n'
    const { session } = await api.run(odd, { metadata: { 'k\0': odd } })
    expect((await api.events(session, 'user/message'))[0].data.content).toBe(odd)

    const large = 'é'.repeat(1_500_000)
    stack.model.script = ({ results }) =>
      results.length > 0
        ? 'ok'
        : {
            text: large,
            calls: [{ name: 'effect', arguments: { text: 'large', gate: '.', large } }],
          }
    const outcome = await api.run(large)
    expect(outcome).toMatchObject({ reason: 'completed', text: 'ok' })
    expect((await api.events(outcome.session, 'assistant/message'))[0].data.text === large).toBe(
      true,
    )
  })
})

describe('the scheduler', () => {
  test('overlaps safe neighbours, runs a barrier alone, and gives results in the order of the calls', async () => {
    const calls: any = [
      ['parallel_effect', { text: 'p1', gate: 'p1' }],
      ['parallel_effect', { text: 'p2' }],
      ['effect', { text: 'barrier' }],
      ['parallel_effect', { text: 'p3' }],
    ]
    const run = await api.start(play(calls))
    expect((await api.event(run.session, 'tool/result')).data.content).toBe('p2')
    expect(await api.events(run.session, 'tool/call')).toHaveLength(2)
    stack.open('p1')
    expect((await api.outcome(run.id)).text).toBe('p1\np2\nbarrier\np3')
  })
})

describe('the inbox', () => {
  test('lets a steer in at the next step, and keeps a followup for the next turn', async () => {
    const { id, session } = await api.start(play(['effect', { text: 'busy', gate: 'inbox' }]))
    await api.event(session, 'tool/start')
    await api.ok('POST', `/v1/sessions/${session}/messages`, { content: 'later' })
    await api.ok('POST', `/v1/sessions/${session}/messages`, { content: 'now', mode: 'steer' })
    stack.open('inbox')
    expect((await api.outcome(id)).text).toBe('You said: now')
    await api.event(session, 'turn/end', 2)
    expect(lastMessages().map(({ role }) => role)).toEqual([
      'user',
      'assistant',
      'tool',
      'user',
      'assistant',
      'user',
    ])
  })

  test('wakes nothing for an inject', async () => {
    const { id } = await api.ok('POST', '/v1/sessions', {})
    await api.ok('POST', `/v1/sessions/${id}/messages`, { content: 'by the way', mode: 'inject' })
    expect((await api.ok('GET', `/v1/sessions/${id}`)).state).toBe('idle')
    await api.run('hello', { session: id })
    expect(lastMessages().map(({ content }) => content)).toEqual(['by the way', 'hello'])
  })

  test('keeps a reply over a steer that arrived while it was written', async () => {
    const gate = Promise.withResolvers<void>()
    stack.model.script = ({ prompt }) =>
      prompt === 'slow' ? { text: 'first', hold: gate.promise } : 'second'
    const { id, session } = await api.start('slow')
    await api.event(session, 'step/start')
    await api.ok('POST', `/v1/sessions/${session}/messages`, { content: 'also', mode: 'steer' })
    gate.resolve()
    await api.outcome(id)
    expect((await api.events(session, 'assistant/message')).map(({ data }) => data.text)).toEqual([
      'first',
      'second',
    ])
    expect(await types(session)).not.toContain('assistant/attempt')
  })
})

describe('a cancel', () => {
  test('stops the stream and keeps the text so far', async () => {
    stack.model.script = () => ({ text: 'so far', hold: new Promise(() => {}) })
    const { id: session } = await api.ok('POST', '/v1/sessions', {})
    const live = await api.follow(session)
    const { id } = await api.start('talk', { session })
    await expect
      .poll(() => live.items.find(({ type }) => type === 'agent/assistant-stream'))
      .toMatchObject({ id: undefined, data: { text: 'so far' } })
    await api.ok('POST', `/v1/sessions/${session}/cancel`)
    expect(await api.outcome(id)).toMatchObject({ reason: 'cancelled', text: 'so far' })
    await expect.poll(() => stack.model.requests.at(-1)!.response.destroyed).toBe(true)
    live.close()
  })

  test('closes every call, starts no more, drops queued input, and leaves the session usable', async () => {
    const calls: any = [
      ['effect', { text: 'done' }],
      ['effect', { text: 'running', gate: 'never' }],
      ['effect', { text: 'queued' }],
    ]
    const { id, session } = await api.start(play(calls))
    await expect.poll(() => stack.effects()).toContain('running')
    const queued = await api.start('never seen', { session })
    await api.ok('POST', `/v1/sessions/${session}/cancel`)
    expect((await api.outcome(id)).reason).toBe('cancelled')
    expect(await api.outcome(queued.id)).toMatchObject({ reason: 'cancelled', text: '' })
    expect((await api.events(session, 'tool/result')).map(({ data }) => data.code)).toEqual([
      undefined,
      'CANCELLED',
      'CANCELLED',
    ])
    expect(stack.effects()).not.toContain('queued')
    expect((await api.run('next', { session })).text).toBe('You said: next')
    expect(JSON.stringify(lastMessages())).not.toContain('never seen')
  })

  test('of a session that a finished `drover run` left does not wake it in that dead lane', async () => {
    const { session } = await api.run('one')
    await stack.query(
      "update sessions set lane = 'run-gone', keeper = 'run-gone.session-store.0' where id = $1",
      [session],
    )
    await api.ok('POST', `/v1/sessions/${session}/cancel`)
    await expect
      .poll(async () => (await api.ok('GET', `/v1/sessions/${session}`)).state)
      .toBe('idle')
  })

  test('of an idle session does not reach the next turn', async () => {
    const { session } = await api.run('one')
    await api.ok('POST', `/v1/sessions/${session}/cancel`)
    expect((await api.run('two', { session })).reason).toBe('completed')
  })
})

describe('the API', () => {
  test('replays a log over SSE from Last-Event-ID, and then follows it', async () => {
    const { session } = await api.run('one')
    const live = await api.follow(session, { 'last-event-id': '3' })
    await api.run('two', { session })
    const log = (await api.events(session)).slice(3)
    await expect
      .poll(() => live.items.filter(({ id }) => id))
      .toEqual(log.map((event) => ({ id: `${event.seq}`, ...event })))
    live.close()
  })

  test('pages logs and lists', async () => {
    const { session } = await api.run('  A title\nwith two lines')
    expect(await api.ok('GET', `/v1/sessions/${session}/events?after=1&limit=2`)).toMatchObject({
      items: [{ seq: 2 }, { seq: 3 }],
      next: 3,
    })
    const first = await api.ok('GET', '/v1/sessions?limit=1')
    expect(first.items).toMatchObject([{ id: session, title: 'A title with two lines' }])
    expect((await api.ok('GET', `/v1/sessions?limit=1&after=${first.next}`)).items[0].id).not.toBe(
      session,
    )
    expect((await api.ok('GET', '/v1/sessions?search=TITLE%20with')).items).toHaveLength(1)
  })

  test('runs a repeated request once, and refuses a changed one', async () => {
    const key = { 'idempotency-key': 'k1' }
    const outcomes = await Promise.all(
      [1, 2, 3].map(() => api.ok('POST', '/v1/runs', { content: 'once' }, key)),
    )
    expect(new Set(outcomes.map((outcome) => JSON.stringify(outcome))).size).toBe(1)
    const { session } = outcomes[0]
    expect(await api.send('POST', '/v1/runs', { content: 'other' }, key)).toMatchObject({
      status: 409,
      body: { code: 'IDEMPOTENCY_CONFLICT' },
    })
    const send = () =>
      api.ok(
        'POST',
        `/v1/sessions/${session}/messages`,
        { content: 'note', mode: 'inject' },
        { 'idempotency-key': 'k2' },
      )
    const [a, b] = await Promise.all([send(), send()])
    expect(a).toEqual(b)
    expect(await api.events(session, 'inbox/added')).toHaveLength(2)
  })

  test.each([
    ['malformed JSON', '/v1/runs', '{"content":', 400, /JSON/],
    ['no content', '/v1/runs', {}, 400, /content/],
    ['blank content', '/v1/runs', { content: ' ' }, 400, /empty/],
    ['a misspelt field', '/v1/runs', { content: 'x', sesion: 's' }, 400, /sesion/],
    [
      'an unknown agent',
      '/v1/runs',
      { content: 'x', agent: 'nobody', session: 'unmade' },
      404,
      /nobody/,
    ],
    ['an id with a wildcard', '/v1/sessions', { id: 'a.*' }, 400, /id: must be/],
    ['an unknown session', '/v1/sessions/unmade/messages', { content: 'x' }, 404, /unmade/],
    [
      'deep metadata',
      '/v1/sessions',
      `{"metadata":${'{"a":'.repeat(5000)}1${'}'.repeat(5001)}`,
      400,
      /nest/,
    ],
    [
      'an oversized body',
      '/v1/runs',
      { content: 'x'.repeat(17 * 1024 * 1024) },
      413,
      /larger than/,
    ],
  ])('names the cause of %s', async (_, path, body, status, detail) => {
    const reply = await api.send('POST', path, body)
    expect(reply).toMatchObject({ status, body: { status, detail: expect.stringMatching(detail) } })
    expect(reply.headers.get('content-type')).toContain('application/problem+json')
  })

  test('needs a key for /v1, and none for health', async () => {
    expect(
      (await api.send('GET', '/v1/sessions', undefined, { authorization: 'Bearer wrong' })).status,
    ).toBe(401)
    expect((await fetch(`${api.url}/v1/anything`)).status).toBe(401)
    for (const { url } of stack.replicas)
      expect(await (await fetch(`${url}/metrics`)).text()).toMatch(/drover_ready\{.*\} 1/)
  })

  test('reports a wrong provider key in the words of the provider', async () => {
    stack.model.script = () => ({ status: 401, error: { message: 'Incorrect API key provided' } })
    const outcome = await api.run('hello')
    expect(outcome).toMatchObject({
      reason: 'error',
      error: { code: 'AUTHENTICATION', message: expect.stringContaining('Incorrect API key') },
    })
    stack.model.script = obey
    expect((await api.run('hello', { session: outcome.session })).reason).toBe('completed')
  })
})

test('every service exits 0 on SIGTERM', async () => {
  expect(await Promise.all(stack.replicas.map((replica) => replica.kill('SIGTERM')))).toEqual([
    0, 0, 0, 0, 0,
  ])
})
