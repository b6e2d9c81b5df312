import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { Drover, tool } from '@drover/client'
import { SERVICES } from '@drover/contracts/ids'
import { BusReply } from '@drover/contracts/ingress'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { z } from 'zod'
import type { Api } from '../fixture/api.ts'
import { play } from '../fixture/model.ts'
import { NatsClient } from '../fixture/nats.ts'
import { until } from '../fixture/processes.ts'
import { API_KEY, type Stack, startStack, TEST_TOOLS } from '../fixture/stack.ts'

const POLICY = `
export const service = 'tool-executor'
export const inject = ['tools']
export function apply(ctx) {
  ctx.tools.guard(({ arguments: { city } }) => city === 'Mordor' ? 'nobody goes there' : undefined)
  ctx.on('tools/pre-execute', (call, next) =>
    call.arguments.city === 'oslo' ? { kind: 'allow', arguments: { city: 'Oslo' } } : next())
  ctx.on('tools/post-execute', async (_, next) => {
    const result = await next()
    return { ...result, content: result.content.replaceAll('hunter2', '***') }
  })
}`

const weather = {
  name: 'weather',
  description: 'The weather in a city',
  inputSchema: { type: 'object', properties: { city: { type: 'string' } }, required: ['city'] },
}
const tools = [weather]
const ask = (city: unknown = 'Oslo') => play(['weather', { city }])

const webhooks: any[] = []
const receiver = createServer(async (request, response) => {
  webhooks.push(await json(request).catch(() => ({})))
  response.end()
})
let stack: Stack
let api: Api

beforeAll(async () => {
  await once(receiver.listen(0, '127.0.0.1'), 'listening')
  const agent = (id: string, config: object) => ({ id, name: 'drover-harness/agent', config })
  const hook = {
    url: `http://127.0.0.1:${(receiver.address() as AddressInfo).port}`,
    secret: `whsec_${Buffer.alloc(32, 7).toString('base64')}`,
    types: ['call.asked'],
  }
  const insert = [
    agent('guarded', { tools: { ask: ['weather'] }, plugins: [{ name: './policy.mjs' }] }),
    agent('closed', { callerTools: { allow: [] } }),
    agent('hasty', { callerTools: { allow: ['wea*'], timeoutSeconds: 0.05 }, extendable: {} }),
    { id: 'hook', name: 'drover-harness/webhook', config: hook },
  ]
  stack = await startStack({ files: { 'policy.mjs': POLICY }, patch: [TEST_TOOLS, { insert }] })
  api = stack.api
})
afterAll(async () => {
  await stack?.stop()
  receiver.close().closeAllConnections()
})

const answer = (id: string, body: object, client = api) =>
  client.send('POST', `/v1/calls/${id}`, body)

test('a run gives the calls of a reply together, and ends once they are answered', async () => {
  const content = play([
    ['weather', { city: 'Oslo' }],
    ['parallel_effect', { text: 'beside', gate: 'late' }],
    ['weather', { city: 'Rome' }],
  ])
  const run = () => api.run(content, { id: 'both', tools })
  const { session, calls, ...waiting } = await run()
  expect(waiting).toEqual({ status: 'waiting', id: 'both' })
  expect(calls).toEqual([
    { id: expect.any(String), name: 'weather', arguments: { city: 'Oslo' } },
    { id: expect.any(String), name: 'weather', arguments: { city: 'Rome' } },
  ])
  expect((await api.ok('GET', `/v1/calls?session=${session}`)).items).toHaveLength(2)
  expect((await api.ok('GET', '/v1/runs/both')).calls).toEqual(calls)
  expect(stack.model.requests.at(-1)?.body.tools?.at(-1)?.function).toMatchObject({
    name: 'weather',
    parameters: weather.inputSchema,
  })

  expect((await answer(calls[0].id, { output: { degrees: 3 } })).status).toBe(200)
  expect((await run()).calls).toEqual([calls[1]])
  expect((await answer(calls[0].id, { output: { degrees: 3 } })).status).toBe(200)
  expect((await answer(calls[0].id, { output: { degrees: 4 } })).status).toBe(409)
  await answer(calls[1].id, { error: 'no station' })
  stack.open('late')
  expect((await run()).text).toMatch(/^{"degrees":3}\nbeside\n.*no station$/)
  expect((await api.run(ask(), { session })).text).toContain('There is no tool "weather"')
})

test("a session's tools serve every turn and its forks, and a queued run gets only its own calls", async () => {
  const { id: session } = await api.ok('POST', '/v1/sessions', { tools })
  const first = await api.run(ask('Oslo'), { session })
  const queued = await api.start(ask('Rome'), { session, id: 'queued' })
  expect((await api.ok('GET', `/v1/runs/${queued.id}`)).calls).toBeUndefined()
  await answer(first.calls[0].id, { output: null })
  const { calls } = await api.run(ask('Rome'), { session, id: 'queued' })
  expect(calls).toMatchObject([{ arguments: { city: 'Rome' } }])
  await api.ok('POST', `/v1/sessions/${session}/cancel`)
  expect((await api.outcome('queued')).reason).toBe('cancelled')
  expect((await answer(calls[0].id, { output: 1 })).body.detail).toContain('cancelled')
  const fork = await api.ok('POST', `/v1/sessions/${session}/fork`, {})
  expect((await api.run(ask(), { session: fork.id })).calls).toHaveLength(1)
})

test.each([
  ["a registered tool's name", [{ name: 'echo' }], 400, '"echo" is the name of a registered'],
  ['a name twice', [weather, weather], 400, 'listed twice'],
  ['a name with a space', [{ name: 'a b' }], 400, 'tools[0].name'],
  ['a schema of a list', [{ name: 'a', inputSchema: { type: 'array' } }], 400, 'type "object"'],
  ['a broken schema', [{ name: 'a', inputSchema: { required: 1 } }], 400, 'tools[0].inputSchema'],
  ['too much', [{ name: 'a', description: 'x'.repeat(200_000) }], 400, 'larger than'],
])('%s is refused', async (_, tools, status, detail) => {
  for (const [path, more] of Object.entries({ runs: { content: 'Hi' }, sessions: {} }))
    expect(await api.send('POST', `/v1/${path}`, { tools, ...more })).toMatchObject({
      status,
      body: { detail: expect.stringContaining(detail) },
    })
})

test('a wrong answer is refused, and the call still waits', async () => {
  const [alice, bob] = [api.as('alice'), api.as('bob')]
  const { id, calls } = await alice.run(ask(), { tools })
  expect((await answer(calls[0].id, { output: 'rain' }, bob)).status).toBe(404)
  expect((await answer(`${calls[0].id}9`, { output: 'rain' }, alice)).status).toBe(404)
  for (const body of [{}, { output: 1, error: 'both' }, { result: 1 }])
    expect((await answer(calls[0].id, body, alice)).status).toBe(400)
  await answer(calls[0].id, { output: 'sun' }, alice)
  expect((await alice.outcome(id)).text).toBe('sun')
})

test('a long number reaches the caller exactly', async () => {
  const content = 'play [[{"name":"find","arguments":{"id":7301234567890123457}}]]'
  const response = await api.fetch('POST', '/v1/runs', { content, tools: [{ name: 'find' }] })
  expect(await response.text()).toContain('{"id":7301234567890123457}')
})

test('a call passes its schema, policy, approval and redaction', async () => {
  const agent = 'guarded'
  expect((await api.run(ask(7), { agent, tools })).text).toContain('/city must be string')
  expect((await api.run(ask('Mordor'), { agent, tools })).text).toContain('nobody goes there')

  const request = { agent, tools, id: 'approved' }
  const { session } = await api.start(ask('oslo'), request)
  const asked = await api.event(session, 'approval/asked')
  expect((await api.ok('GET', `/v1/calls?session=${session}`)).items).toEqual([])
  expect((await answer(asked.data.id, { output: 'early' })).status).toBe(404)
  await api.ok('POST', `/v1/approvals/${asked.data.id}`, { decision: 'allow' })
  const { calls } = await api.run(ask('oslo'), request)
  expect(calls).toMatchObject([{ arguments: { city: 'Oslo' } }])
  await answer(calls[0].id, { output: 'the password is hunter2' })
  expect((await api.outcome('approved')).text).toBe('the password is ***')
  expect(JSON.stringify(await api.events(session))).not.toContain('hunter2')
})

test('an agent can forbid tools, and a stored agent can only forbid more', async () => {
  const run = (agent: string, name: string) =>
    api.send('POST', '/v1/runs', { agent, content: 'Hi', tools: [{ name }] })
  const store = (allow: string[]) =>
    api.send('PUT', '/v1/agents/mine', { extends: 'hasty', callerTools: { allow } })
  expect((await run('closed', 'weather')).status).toBe(403)
  expect((await store(['*'])).body.detail).toContain('callerTools.allow')
  await store(['wealth'])
  expect((await run('mine', 'weather')).status).toBe(403)
  expect((await run('mine', 'wealth')).status).toBe(200)
})

test.each([
  ['its agent', { agent: 'hasty', tools }],
  ['its tool', { tools: [{ ...weather, timeoutMs: 50 }] }],
])('a call past the time limit of %s has an unknown outcome', async (_, request) => {
  const { id, session } = await api.start(ask(), request)
  expect((await api.outcome(id)).reason).toBe('completed')
  expect((await api.event(session, 'tool/result')).data.code).toBe('TOOL_OUTCOME_UNKNOWN')
  const { data } = await until('a webhook', () => webhooks.find((m) => m.data?.session === session))
  expect(data).toMatchObject({ name: 'weather', arguments: { city: 'Oslo' }, run: id })
  expect((await answer(data.id, { output: 'late' })).body.detail).toContain('time limit')
})

test('the SDK runs its functions', async () => {
  const ids: string[] = []
  const { text } = await new Drover({ url: api.url, key: API_KEY }).run({
    content: play(['add', { a: 1 }], [['fail'], ['cycle']]),
    tools: [
      tool({
        name: 'add',
        inputSchema: z.object({ a: z.number(), b: z.number().default(2) }),
        execute: ({ a, b }, { id }) => ids.push(id) && a + b,
      }),
      { name: 'fail', execute: () => Promise.reject(new Error('out of paper')) },
      { name: 'cycle', execute: () => globalThis },
    ],
  })
  expect(text).toMatch(/^3\n.*out of paper\n.*circular/s)
  expect(ids).toHaveLength(1)
})

test('a call made over NATS outlives every process', async () => {
  const bus = await NatsClient.connect(stack.servers.nats.url)
  onTestFinished(() => bus.nc.close())
  await bus.request({ id: 'on-bus', content: ask(), tools })
  const waiting = await bus.reply('on-bus', 'waiting')
  expect(BusReply.parse(waiting)).toMatchObject({ calls: [{ arguments: { city: 'Oslo' } }] })

  await stack.replica('api').kill()
  await stack.start(SERVICES)
  await bus.request({ id: 'reply', call: waiting.calls[0].id, output: 'snow' }, 'default.call')
  expect((await bus.reply('on-bus', 'finished')).text).toBe('snow')
})
